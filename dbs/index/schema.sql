-- Written by `python -m dbs.index.schema`.
CREATE TABLE _accounts (
	id INTEGER NOT NULL,
	realm TEXT NOT NULL,
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	PRIMARY KEY (id)
);

CREATE TABLE _alerts (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	id TEXT NOT NULL,
	root TEXT NOT NULL,
	message TEXT NOT NULL,
	time DATETIME NOT NULL
);

CREATE TABLE _audits (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	root TEXT NOT NULL,
	command TEXT NOT NULL,
	version TEXT NOT NULL,
	settings TEXT NOT NULL,
	unread TEXT NOT NULL,
	started DATETIME NOT NULL,
	finished DATETIME
);

CREATE TABLE _claims (
	root TEXT NOT NULL,
	command TEXT NOT NULL,
	lock TEXT NOT NULL,
	PRIMARY KEY (root)
);

CREATE TABLE _deliveries (
	root TEXT NOT NULL,
	destination TEXT NOT NULL,
	number INTEGER NOT NULL,
	PRIMARY KEY (root, destination)
);

CREATE TABLE _dismissals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope TEXT NOT NULL,
	subject TEXT NOT NULL,
	note TEXT NOT NULL,
	created DATETIME NOT NULL
, copies BOOLEAN DEFAULT 0 NOT NULL);

CREATE TABLE _dismissed_files (
	dismissal_id INTEGER NOT NULL,
	path TEXT NOT NULL,
	digest TEXT NOT NULL, ended BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (dismissal_id, path, digest),
	FOREIGN KEY(dismissal_id) REFERENCES _dismissals (id) ON DELETE CASCADE
);

CREATE TABLE _dismissed_values (
	dismissal_id INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	PRIMARY KEY (dismissal_id, fingerprint),
	FOREIGN KEY(dismissal_id) REFERENCES _dismissals (id) ON DELETE CASCADE
);

CREATE TABLE _facts (
	file_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	label TEXT NOT NULL,
	kind TEXT NOT NULL,
	masked TEXT NOT NULL,
	whose TEXT NOT NULL,
	cue TEXT NOT NULL,
	people TEXT NOT NULL,
	location TEXT NOT NULL,
	occurrences INTEGER NOT NULL,
	confidence FLOAT NOT NULL, hidden BOOLEAN DEFAULT 0 NOT NULL, source TEXT DEFAULT 'text' NOT NULL,
	PRIMARY KEY (file_id, number),
	FOREIGN KEY(file_id) REFERENCES _files (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE _files (
	id INTEGER NOT NULL,
	path TEXT NOT NULL,
	folder TEXT NOT NULL,
	status TEXT NOT NULL,
	reason TEXT,
	language TEXT,
	format TEXT,
	owner TEXT,
	stamp TEXT,
	size BIGINT,
	modified DATETIME,
	exposure TEXT DEFAULT 'unknown' NOT NULL,
	digest TEXT,
	stale BOOLEAN NOT NULL,
	score INTEGER,
	people INTEGER,
	level TEXT,
	reasons TEXT,
	level_before_dismissal TEXT, gap TEXT, changed TEXT, inode TEXT, checksum TEXT, detection TEXT, setback TEXT, failed_attempt TEXT, unseen TEXT, retry_at DATETIME, used_ocr BOOLEAN DEFAULT 0 NOT NULL, waits_for TEXT DEFAULT '' NOT NULL, keying TEXT DEFAULT 'listed' NOT NULL, audience TEXT DEFAULT 'unknown' NOT NULL, people_noted INTEGER, dismissed BOOLEAN DEFAULT 0 NOT NULL, unknown_language BOOLEAN DEFAULT 0 NOT NULL, excluded BOOLEAN DEFAULT 0 NOT NULL, counted_rules TEXT, rights_id BIGINT,
	PRIMARY KEY (id),
	UNIQUE (path)
);

CREATE TABLE _held_values (
	dismissal_id INTEGER NOT NULL,
	hash TEXT NOT NULL,
	audience TEXT NOT NULL,
	FOREIGN KEY(dismissal_id) REFERENCES _dismissals (id) ON DELETE CASCADE
);

CREATE TABLE _history (
	number INTEGER NOT NULL,
	path TEXT NOT NULL,
	time DATETIME NOT NULL,
	event TEXT NOT NULL,
	level_before TEXT,
	level TEXT,
	moved_from TEXT,
	cause TEXT, exposure_before TEXT, people_before INTEGER, dismissed_before BOOLEAN DEFAULT 0 NOT NULL, exposure TEXT, people INTEGER, dismissed BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (number)
);

CREATE TABLE _mounts (
	path TEXT NOT NULL,
	PRIMARY KEY (path)
);

CREATE TABLE _principals (
	rights_id INTEGER NOT NULL,
	id TEXT NOT NULL,
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	members INTEGER,
	readers INTEGER,
	PRIMARY KEY (rights_id, id),
	FOREIGN KEY(rights_id) REFERENCES _rights (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE _properties (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (name)
);

CREATE TABLE _readers (
	list_id BIGINT NOT NULL,
	account_id BIGINT NOT NULL,
	certain BOOLEAN NOT NULL,
	PRIMARY KEY (list_id, account_id)
)
 WITHOUT ROWID

;

CREATE TABLE _refusals (
	number INTEGER NOT NULL,
	destination TEXT NOT NULL,
	PRIMARY KEY (number, destination),
	FOREIGN KEY(number) REFERENCES _alerts (number) ON DELETE CASCADE
);

CREATE TABLE _rights (
	id INTEGER NOT NULL,
	realm TEXT NOT NULL,
	text TEXT NOT NULL,
	outcome BIGINT,
	readers INTEGER,
	reach INTEGER,
	users INTEGER,
	unknown TEXT,
	list_id BIGINT,
	PRIMARY KEY (id)
);

CREATE TABLE _search_keys (
	file_id INTEGER NOT NULL,
	label TEXT NOT NULL,
	"key" BIGINT NOT NULL,
	location TEXT NOT NULL,
	PRIMARY KEY (file_id, label, "key"),
	FOREIGN KEY(file_id) REFERENCES _files (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;

CREATE TABLE _watches (
	root TEXT NOT NULL,
	since_ns BIGINT NOT NULL,
	is_summarised BOOLEAN NOT NULL,
	heard DATETIME NOT NULL,
	mode TEXT NOT NULL,
	troubles TEXT NOT NULL,
	backlog INTEGER NOT NULL,
	last_walk DATETIME,
	PRIMARY KEY (root)
);

CREATE VIEW access AS
        SELECT path, COALESCE(name, CASE
            WHEN unknown = '' THEN 'nobody'
            WHEN outcome IS NULL AND exposure = 'everyone' THEN 'everyone'
            ELSE 'unknown'
        END) AS principal, COALESCE(kind, CASE
            WHEN unknown = '' THEN 'nobody'
            WHEN outcome IS NULL AND exposure = 'everyone' THEN 'everyone'
            ELSE 'unknown'
        END) AS kind,
               _principals.id, members, _principals.readers,
               NULLIF(COALESCE(unknown, 'which accounts can read it'), '') AS unknown
        FROM _files
        LEFT JOIN _rights ON _rights.id = _files.rights_id
        LEFT JOIN _principals ON _principals.rights_id = _files.rights_id
        WHERE level IN ('medium', 'high');

CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE VIEW alerts AS SELECT id, time, root, message FROM _alerts;

CREATE VIEW audits AS SELECT root, started, finished, version, settings, unread, command FROM _audits;

CREATE VIEW dismissals AS
    SELECT id AS number, scope, subject, note, created, copies,
           CASE WHEN scope != 'value' THEN (
               SELECT count(*) FROM _files WHERE dismissed AND path IN (
                   SELECT path FROM _dismissed_files
                   WHERE dismissal_id = _dismissals.id AND NOT ended
               )
           ) END AS files
    FROM _dismissals;

CREATE VIEW documents AS
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure, dismissed,
               (SELECT readers FROM _rights WHERE _rights.id = rights_id) AS readers
        FROM _files;

CREATE VIEW findings AS
    SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
           confidence, whose, hidden, source
    FROM _facts, _files WHERE occurrences > 0 AND _files.id = _facts.file_id;

CREATE VIEW flagged AS SELECT * FROM documents WHERE level IN ('medium', 'high');

CREATE VIEW history AS
        SELECT path, time, event, level_before, level, moved_from, cause, dismissed_before,
               dismissed, exposure_before, exposure, people_before, people
        FROM _history;

CREATE VIEW readers AS
        SELECT path, name AS account, certain
        FROM _files
        JOIN _rights ON _rights.id = rights_id
        JOIN _readers ON _readers.list_id = _rights.list_id
        JOIN _accounts ON _accounts.id = account_id
        WHERE kind IN ('user', 'unknown');

CREATE INDEX ix__alerts_time ON _alerts (time);

CREATE INDEX ix__dismissed_files_digest ON _dismissed_files (digest);

CREATE INDEX ix__dismissed_files_path ON _dismissed_files (path);

CREATE INDEX ix__facts_fingerprint ON _facts (fingerprint);

CREATE INDEX ix__files_digest ON _files (digest);

CREATE INDEX ix__files_doubtful ON _files (status, stale, unseen, keying, path) WHERE (status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL OR keying != 'listed');

CREATE INDEX ix__files_folder ON _files (folder);

CREATE INDEX ix__files_rights_id ON _files (rights_id);

CREATE INDEX ix__files_score ON _files (score);

CREATE INDEX ix__held_values_hash ON _held_values (dismissal_id, hash);

CREATE INDEX ix__history_path ON _history (path);

CREATE INDEX ix__history_time ON _history (time);

CREATE INDEX ix__rights_list_id ON _rights (list_id);

CREATE INDEX ix__search_keys_key ON _search_keys ("key");

INSERT INTO alembic_version VALUES ('0007');
