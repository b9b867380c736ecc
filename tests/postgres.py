"""A PostgreSQL server of the tests' own, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from rulebard.server.store.database import connect


def sql(url, statement):
    engine = connect(url)
    try:
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None
    finally:
        engine.dispose()


class Postgres:
    @staticmethod
    def programs():
        found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))]
        return next((Path(each).parent for each in found if each), None)

    def __enter__(self):
        self.folder, self.user = Path(tempfile.mkdtemp()), "postgres" if os.geteuid() == 0 else None  # never as root
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.run("initdb", "--no-sync", "--auth=trust", "--username=bard", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-F -h 127.0.0.1 -p {self.port} -k {self.folder}"
        self.run("pg_ctl", "start", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "--mode=fast")

    def new_database(self):
        server, name = f"postgres://bard@127.0.0.1:{self.port}", f"test_{secrets.token_hex(4)}"
        sql(f"{server}/postgres", f"CREATE DATABASE {name}")
        return f"{server}/{name}"
