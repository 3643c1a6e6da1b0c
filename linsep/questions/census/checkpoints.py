"""A folder with one file for each finished shard. A file is whole or absent, never half written."""

import json
from hashlib import sha256
from pathlib import Path

from linsep.errors import InputError
from linsep.questions.census.search import Findings, Tally
from linsep.questions.census.tree import Shard
from linsep.runtime.files import write_file

FORMAT = 1
_MANIFEST = "census.json"


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


class Checkpoints:
    def __init__(self, folder: str | Path, n: int, shards: list[Shard]) -> None:
        self._folder, self._n, self._shards = Path(folder), n, shards
        manifest = {"format": FORMAT, "n": n, "shards": len(shards), "division": _digest(shards)}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not any(file.suffix != ".part" for file in self._folder.iterdir()):
                write_file(self._folder / _MANIFEST, json.dumps(manifest) + "\n")
            found = json.loads((self._folder / _MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError, RecursionError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                f"{folder} holds other files, and no census. Name a new folder."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot keep a census in {folder}: {error.strerror}.") from None
        if found != manifest:
            same_format = isinstance(found, dict) and found.get("format") == FORMAT
            other = (
                f"of {found.get('n')} inputs"
                if same_format and found.get("n") != n
                else "in another format"
            )
            raise InputError(f"{folder} holds a census {other}. Name a new folder.")

    def _file(self, index: int) -> Path:
        return self._folder / f"shard-{index:05}.json"

    def save(self, index: int, findings: Findings) -> None:
        content = {"n": self._n, "shard": self._shards[index], **findings.tally._asdict()}
        content["weights"] = findings.weights
        write_file(self._file(index), json.dumps(content | {"sha256": _digest(content)}) + "\n")

    def load(self, index: int) -> Findings | None:
        """None if the shard is still to do. A damaged or misplaced file is simply done again."""
        try:
            content = json.loads(self._file(index).read_bytes())
            whole = content.pop("sha256") == _digest(content)
            if whole and (content["n"], tuple(content["shard"])) == (self._n, self._shards[index]):
                return Findings(Tally(*(content[key] for key in Tally._fields)), content["weights"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            pass
        return None
