"""Keeps a copy of the student's work in a folder that outlives the machine.

The course itself stays on the local disk: building needs locks, programs that can run and exact
dates, and Google Drive is asked only to read, write and rename.
"""

import hashlib
import itertools
import json
import threading
import uuid
from pathlib import Path

SCHEMA = 1
WORK = ["labs/*/measure.cu", "labs/*/measure.cpp", "labs/*/answers.md"]
STATE = [".lab/progress.json", ".lab/backups/*/*"]


def work_in(folder: Path) -> dict[str, bytes]:
    paths = (path for pattern in WORK + STATE for path in sorted(folder.glob(pattern)))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix != ".part"
    }


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def write_whole(path: Path, contents: bytes) -> None:
    """A machine that is taken away meanwhile leaves the old file, never half of the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.part")
    draft.write_bytes(contents)
    draft.replace(path)


class KeptWork:
    def __init__(self, course: Path, store: Path | None) -> None:
        self.course = course
        self.store = store
        self.lock = threading.Lock()
        # On disk, since Python can be restarted while the machine and its files stay.
        self.record = course / ".lab/colab.json"
        if not self.record.exists():
            self.fetched = {name: digest(data) for name, data in work_in(course).items()}
            self.synced: dict[str, str] = {}
            self.write_record()
        record = json.loads(self.record.read_text())
        self.fetched, self.synced = record["fetched"], record["synced"]

    def write_record(self) -> None:
        record = {"schema": SCHEMA, "fetched": self.fetched, "synced": self.synced}
        write_whole(self.record, json.dumps(record).encode())

    def untouched(self, name: str, contents: bytes) -> bool:
        return name not in self.synced and digest(contents) == self.fetched.get(name)

    def restore(self) -> list[str]:
        """Brings back what was kept, but never over a file that has been worked on here."""
        if self.store is None:
            return []
        with self.lock:
            here = work_in(self.course)
            restored = []
            for name, contents in work_in(self.store).items():
                lab_is_here = not name.startswith("labs/") or (self.course / name).parent.exists()
                if lab_is_here and (name not in here or self.untouched(name, here[name])):
                    write_whole(self.course / name, contents)
                    self.synced[name] = digest(contents)
                    restored.append(name)
            self.write_record()
            return restored

    def save(self) -> list[Path]:
        """Copies what has changed. Returns where it put versions that came from elsewhere."""
        if self.store is None:
            return []
        # Otherwise a Drive that has gone would be replaced by a folder on the local disk.
        if not self.store.is_dir():
            raise FileNotFoundError(f"{self.store} is gone")
        set_aside = []
        with self.lock:
            for name, contents in work_in(self.course).items():
                copy = self.store / name
                last = self.synced.get(name)
                if self.untouched(name, contents) or (digest(contents) == last and copy.exists()):
                    continue
                if copy.exists() and digest(copy.read_bytes()) not in (last, digest(contents)):
                    set_aside.append(unused_name(self.store / "other-versions" / name))
                    write_whole(set_aside[-1], copy.read_bytes())
                write_whole(copy, contents)
                self.synced[name] = digest(contents)
                self.write_record()
        return set_aside


def unused_name(path: Path) -> Path:
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
