- id: blood_strike
  name: Blood strike
  kind: Rite
  description: "A blow driven by the oath: harder, and the debt grows."
  when: Striking harder by calling on the oath
  cost: [{ track: blood_oath, op: "-", amount: 2 }]
  target: one
  use: { mode: check, check: check, stat: might }
  onHit:
    - { kind: damage, amount: 1d8 }
    - { kind: track, track: blood_debt, op: "+", amount: 1 }
