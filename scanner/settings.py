"""The settings: one TOML file, in which an unknown key is an error."""

import os
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar, get_args

from platformdirs import user_config_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from dbs.index.address import Address, Server, address_of
from matchers.document_types import DOCUMENT_TYPES
from matchers.labels import LABELS
from matchers.tagger.folder import SHIPPED_MODEL
from scanner.errors import UsageError
from scanner.network_addresses import (
    header_value,
    ldap_address,
    scheduler_address,
    syslog_address,
    web_address,
    webhook_address,
)
from scanner.policy import Level, Policy, Rule, Strict, shipped_rules

APPLICATION = "drivesift"
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
FOREVER = "forever"
PERIOD = re.compile(rf"\d{{1,4}} (day|month)s?|\d{{1,3}} years?|{FOREVER}")
MB = 1_000_000
LIMITS = ("max_file_size", "file_timeout", "stall_timeout", "worker_memory")  # on reading a file
OPTIONS = ("db", "key_file", "workers", "cluster", "model", "exclude", "read_rate")  # of `scan`
Option = tuple[str, ...]  # its name, and its value if it takes one
StrPath = str | os.PathLike[str]
Table = TypeVar("Table", bound=Strict)


def _anchored(path: Path, info: ValidationInfo) -> Path:
    """A path in the settings file is taken from that file's folder."""
    if ":/" in path.as_posix()[2:]:
        raise ValueError("must be a path, not a URL")
    return (Path(info.context or "") / os.path.expanduser(path)).absolute()  # noqa: PTH111


def _index_address(given: object, info: ValidationInfo) -> Address:
    if not isinstance(given, str | Path | Server):
        raise ValueError("must be a path or a URL")
    address = given if isinstance(given, Server) else address_of(str(given))
    return _anchored(address, info) if isinstance(address, Path) else address


def _folder_or_hub_name(path: Path, info: ValidationInfo) -> Path:
    """`owner/name` stays as it is, unless there is a folder `owner`."""
    folder = _anchored(path, info)
    return path if HUB_NAME.fullmatch(path.as_posix()) and not folder.parent.exists() else folder


def _folder_or_url(given: object, info: ValidationInfo) -> str:
    if not (given and isinstance(given, str | Path)):
        raise ValueError("must be a path or a URL")
    return str(given if "://" in str(given) else _anchored(Path(given), info))


def _document_type(name: str) -> str:
    if name not in DOCUMENT_TYPES:
        raise ValueError(f"there is no type {name}; there are {', '.join(DOCUMENT_TYPES)}")
    return name


def _period(given: object) -> str:
    if not (isinstance(given, str) and PERIOD.fullmatch(given)):
        raise ValueError(f'must be like "30 days", "6 months", "10 years" or "{FOREVER}"')
    return given


Seconds = Annotated[float, Field(ge=0.1, le=10_000_000)]
FilePath = Annotated[Path, AfterValidator(_anchored)]
IndexAddress = Annotated[
    Address, PlainValidator(_index_address), PlainSerializer(str, when_used="json")
]
MostWords = Annotated[int, Field(ge=1, le=200)]
Direction = Literal["forwards", "backwards", "both"]
HostPattern = Annotated[str, Field(pattern=r"^[\w.*?-]+(:\d{1,5})?$")]
Label = Annotated[str, Field(pattern="^[A-Z][A-Z0-9_]*$")]


class Entries(Strict):
    words: tuple[str, ...] = ()
    file: FilePath | None = None
    columns: tuple[str, ...] = ()  # of a table; an entry is these cells of a row, joined


class OwnList(Entries):
    label: Label | None = None  # without one it only serves matchers


class OwnPattern(Strict):
    expression: str
    label: Label | None = None
    keywords: tuple[str, ...] = ()  # one must come shortly before a value, or head its column


class OwnMatcher(Strict):
    label: Label
    pivot: str
    grow: str = "~Always()"
    direction: Direction = "both"
    tolerance: NonNegativeInt = 0
    least: PositiveInt = 1
    most: MostWords = 12
    split: str = "Spaced('cell')"
    valid: str = "Starts(Always())"


class Adjustment(Strict):
    """Changes to a matcher. What is left out stays as it is."""

    pivot: str | None = None
    grow: str | None = None
    direction: Direction | None = None
    tolerance: NonNegativeInt | None = None
    least: PositiveInt | None = None
    most: MostWords | None = None
    split: str | None = None
    valid: str | None = None


class Allowed(Entries):
    patterns: tuple[str, ...] = ()


class Detection(Strict):
    """All that decides what is found in a file."""

    model: Annotated[Path, AfterValidator(_folder_or_hub_name)] = SHIPPED_MODEL
    lists: dict[str, OwnList] = Field(default_factory=dict)
    patterns: dict[str, OwnPattern] = Field(default_factory=dict)
    matchers: dict[str, OwnMatcher] = Field(default_factory=dict)
    adjust: dict[str, Adjustment] = Field(default_factory=dict)
    allow: Allowed = Allowed()


class Watching(Strict):
    poll: Seconds | None = None  # None: only where there are no events, and as often as is cheap
    walk: Seconds = 3_600  # between full walks, where there are events
    settle: Seconds = 2  # for which a file must not change, if it was not seen to be closed


class Alerts(Strict):
    file: FilePath | None = None  # None: standard output
    syslog: Annotated[str, AfterValidator(syslog_address)] | None = None
    webhook: Annotated[SecretStr, AfterValidator(webhook_address)] | None = None
    authorization: Annotated[SecretStr, AfterValidator(header_value)] | None = None


class S3(Strict):
    """What is left out is taken from the variables and files of AWS's own tools."""

    endpoint: Annotated[str, AfterValidator(web_address)] | None = None
    region: str | None = None
    profile: str | None = None
    instance_role: bool = False  # ask the metadata service of an AWS machine or container for keys


class Accounts(Strict):
    """What a file server cannot tell about who can read its files."""

    ldap: Annotated[str, AfterValidator(ldap_address)] | None = None  # a domain controller
    ldap_ca: FilePath | None = None  # None: the system's certificate authorities
    samba_checks_folders: bool | None = None  # None: unknown, unless a folder's ACL shows it


class RetentionRule(Strict):
    """How long the files of some types, in a folder, or both, are kept after their last change."""

    types: tuple[Annotated[str, AfterValidator(_document_type)], ...] = ()
    folder: Annotated[str, PlainValidator(_folder_or_url)] | None = None
    keep: Annotated[str, PlainValidator(_period)]
    from_year_end: bool = False

    @model_validator(mode="after")
    def _is_limited(self) -> Self:
        if not (self.types or self.folder):
            raise ValueError("a rule needs types, a folder or both")
        return self

    @property
    def period(self) -> str:
        is_from_year_end = self.from_year_end and self.keep != FOREVER
        return self.keep + " from the end of the year" * is_from_year_end


class Settings(Detection):
    db: IndexAddress = Field(
        default_factory=lambda: user_data_path(APPLICATION, False) / "index.db"
    )
    key_file: FilePath = Field(default_factory=lambda: user_config_path(APPLICATION, False) / "key")
    credentials: FilePath = Field(
        default_factory=lambda: user_config_path(APPLICATION, False) / "credentials.toml"
    )
    workers: Annotated[int, Field(ge=1, le=1024)] | None = None  # None: one for each core
    cluster: Annotated[str, AfterValidator(scheduler_address)] | None = None  # a Dask scheduler
    cluster_wait: Seconds = 60  # for a worker, when the cluster has none
    ocr: bool = True
    ocr_memory: PositiveInt | None = None  # MB for all OCR workers; None: half of what is free
    worker_memory: PositiveInt = 3_000  # MB that one file may take
    max_file_size: PositiveFloat = 100_000  # MB
    file_timeout: PositiveFloat = 3_600  # seconds, and more for a larger file
    stall_timeout: PositiveFloat = 300  # seconds without progress
    read_rate: Annotated[float, Field(ge=0.1)] | None = None  # MB a second, for all workers
    exclude: tuple[str, ...] = ()
    dfs_hosts: tuple[HostPattern, ...] = ()  # to which a DFS link on an SMB server may lead
    policy: Literal["default", "contracts"] = "default"
    levels: dict[str, Level] = Field(default_factory=dict)  # by label or kind
    rules: tuple[Rule, ...] = ()
    retention: tuple[RetentionRule, ...] = ()
    history_days: Annotated[int, Field(ge=1, le=36_500)] = 400
    watch: Watching = Watching()
    alerts: Alerts = Alerts()
    access: Accounts = Accounts()
    s3: S3 = S3()

    _file: Path | None = None  # that `load_settings` was given
    _given: frozenset[str] | None = None  # the keys that it was given besides

    if TYPE_CHECKING:  # a key takes what the settings file may hold, such as text for a path

        def __init__(self, **keys: object) -> None: ...

    def as_options(self) -> tuple[list[Option], bool]:
        """Give the command line's options for these settings, and whether they tell all of them."""
        given = self.model_fields_set if self._given is None else self._given
        options = [("--settings", str(self._file))] * bool(self._file)
        for key in filter(given.__contains__, OPTIONS):
            if (value := getattr(self, key)) is not None:
                values = value if isinstance(value, tuple) else [value]
                options += [(f"--{key.replace('_', '-')}", str(each)) for each in values]
        ocr = [("--ocr" if self.ocr else "--no-ocr",)] * ("ocr" in given)
        return [*options, *ocr], given <= {*OPTIONS, "ocr"}

    def own_labels(self) -> set[str]:
        declared = [*self.lists.values(), *self.patterns.values(), *self.matchers.values()]
        return {label for each in declared if (label := getattr(each, "label", None))}

    def full_policy(self) -> Policy:
        """The user's rules and levels, then the shipped ones. A label of their own starts low."""
        levels = sorted(self.levels.items(), key=lambda item: item[0].isupper())  # kinds first
        own = [Rule(level=level, says=name, what=(name,)) for name, level in levels]
        new = sorted(self.own_labels() - set(LABELS))
        fallback = [Rule(level=Level.LOW, says=label, what=(label,)) for label in new]
        return Policy(rules=(*self.rules, *own, *shipped_rules(self.policy), *fallback))


def load_settings(path: StrPath | None = None, **overrides: object) -> Settings:
    """Read a settings file; by default the user's own, if there is one. None overrides nothing."""
    file = Path(path) if path else user_config_path(APPLICATION, False) / "settings.toml"
    stated = _validated(_read_toml(file), file) if path or file.exists() else Settings()
    given = _validated({key: value for key, value in overrides.items() if value is not None}, None)
    settings = _overridden(stated, given)
    settings._file = file.absolute() if path else None
    settings._given = frozenset(given.model_fields_set)
    return settings


def _overridden(stated: Table, given: Table) -> Table:
    """One key of a table leaves its others as they are."""
    values = {key: getattr(given, key) for key in given.model_fields_set}
    for key, value in values.items():
        if isinstance(value, Watching | Alerts | Accounts | S3):
            values[key] = _overridden(getattr(stated, key), value)
    return stated.model_copy(update=values)


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read the settings {file}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{file} is not TOML in UTF-8: {error}") from None


def _validated(values: dict[str, Any], file: Path | None) -> Settings:
    try:
        return Settings.model_validate(values, context=file and file.parent)
    except ValidationError as error:
        first = error.errors()[0]
        key, problem = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            problem = (
                f"unknown key; allowed are {', '.join(_table_at(first['loc'][:-1]).model_fields)}"
            )
        raise UsageError(f"{f'{file}: ' if file else ''}{key}: {problem}") from None


def _table_at(keys: tuple[int | str, ...]) -> type[BaseModel]:
    if not keys:
        return Settings
    annotation = Settings.model_fields[str(keys[0])].annotation
    candidates = (annotation, *get_args(annotation))
    return next(each for each in candidates if isinstance(each, type) and issubclass(each, Strict))
