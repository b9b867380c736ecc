"""What this process counts, for Prometheus. No label holds anything that a person wrote."""

from prometheus_client import Counter, Gauge, Histogram

_SLOW = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600)

REQUEST_SECONDS = Histogram("rulebard_request_seconds", "Until a reply begins.", ["route", "status"])
TURN_SECONDS = Histogram("rulebard_turn_seconds", "From a turn's opening until it is told, or waits.", buckets=_SLOW)
TURNS_AT_WORK = Gauge("rulebard_turns_at_work", "Turns that are being judged or told.")
FAILED_TURNS = Counter("rulebard_failed_turns", "Turns that a fault cut short.")
LISTENERS = Gauge("rulebard_listeners", "Open streams.")
MODEL_SECONDS = Histogram("rulebard_model_seconds", "A call to a model.", ["role", "status"], buckets=_SLOW)
MODEL_TOKENS = Counter("rulebard_model_tokens", "Tokens sent to models, and written by them.", ["role", "kind"])
