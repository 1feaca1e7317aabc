"""A git repository to act on, and notes to put in it."""

import subprocess

from tests.support import typed_note, write_files

GOOD = typed_note("person:ada", ("worked_at", "Society", {"target_id": "org:society"}))
BAD = typed_note("person:ada", ("wroked_at", "Society"))
SOCIETY = typed_note("org:society")


class Repo:
    def __init__(self, top):
        self.top = top

    def run(self, *arguments, **options):
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.top,
            text=True,
            errors="replace",
            capture_output=True,
            **options,
        )
        done.output = done.stdout + done.stderr
        assert "Traceback" not in done.output, done.output
        return done

    def git(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.output
        return done.stdout.strip()

    def write(self, files):
        write_files(self.top, files)

    def stage(self, files):
        self.write(files)
        self.git("add", "--", *files)

    def commit(self, *arguments, **options):
        return self.run("commit", "-m", "Change", *arguments, **options)

    def save(self, files):
        self.stage(files)
        self.git("commit", "-m", "Change", "--no-verify")
