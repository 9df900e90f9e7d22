"""The gateway's own policy file, and noticing that it or a file that it names has changed."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from verdictgate.policy import Policy, PolicyError
from verdictgate.policy.confinement import references
from verdictgate.policy.loading import parse_policy, read_policy_text
from verdictgate.rollout import PolicyText


class PolicyFile:
    """Raises `PolicyError`. It polls, since a swapped symlink changes no file that was open."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.absolute().parent
        own = _stamps([path])
        self.text = read_policy_text(path)
        self.policy = parse_policy(self.text, self.folder, str(path))
        self._read = self._seen = own | _stamps(_files_of(self.policy))

    def has_changed(self) -> bool:
        """True once for each change, at the second look, so that a slow save has finished."""
        before, self._seen = self._seen, _stamps([self.path, *_files_of(self.policy)])
        if self._seen == self._read or self._seen != before:
            return False
        self._read = self._seen
        return True

    def reread(self) -> None:
        """Raises `PolicyError`, and then keeps what it had."""
        if not (text := read_policy_text(self.path)).strip():
            raise PolicyError(f"{self.path}:1: the file is empty; for the defaults, write {{}}")
        self.text, self.policy = text, parse_policy(text, self.folder, str(self.path))


def written(text: str, policy: Policy) -> PolicyText:
    digest = sha256()
    for path in _files_of(policy):
        # Loading the policy says what is wrong with a file that cannot be read.
        with suppress(OSError, ValueError), path.open("rb") as content:
            digest.update(file_digest(content, sha256).digest())
    return PolicyText(text=text, fingerprint=policy.fingerprint, files=digest.hexdigest()[:12])


def _files_of(policy: Policy) -> Iterator[Path]:
    """The ranker's and the guards'."""
    if policy.models.folder:
        with suppress(OSError):
            yield from sorted(filter(Path.is_file, policy.models.folder.glob("[!.]*")))
    yield from (path for _, path in references(policy.guards) if isinstance(path, Path))


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
    stamps: dict[Path, tuple[int, ...]] = {}
    for path in paths:
        with suppress(OSError):
            if path.is_file():  # A pipe can be read only once.
                stat = path.stat()
                stamps[path] = stat.st_ino, stat.st_mtime_ns, stat.st_size
    return stamps
