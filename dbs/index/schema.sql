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

CREATE TABLE _decided_files (
	id INTEGER NOT NULL,
	decision_id INTEGER NOT NULL,
	path TEXT NOT NULL,
	folder TEXT,
	digest TEXT,
	level TEXT,
	people INTEGER,
	audience TEXT NOT NULL,
	ended TEXT,
	has_moved BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(decision_id) REFERENCES _decisions (id)
);

CREATE TABLE "_decisions" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope TEXT NOT NULL,
	subject TEXT NOT NULL,
	note TEXT NOT NULL,
	created DATETIME NOT NULL
, copies BOOLEAN DEFAULT 0 NOT NULL, decision TEXT DEFAULT 'false_alarm' NOT NULL, author TEXT, until DATE, assignee TEXT, kinds TEXT DEFAULT '' NOT NULL, undone DATETIME, undone_by TEXT);

CREATE TABLE _deliveries (
	root TEXT NOT NULL,
	destination TEXT NOT NULL,
	number INTEGER NOT NULL,
	PRIMARY KEY (root, destination)
);

CREATE TABLE _dismissed_files (
	dismissal_id INTEGER NOT NULL,
	path TEXT NOT NULL,
	digest TEXT NOT NULL, ended BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (dismissal_id, path, digest),
	FOREIGN KEY(dismissal_id) REFERENCES "_decisions" (id) ON DELETE CASCADE
);

CREATE TABLE _dismissed_values (
	dismissal_id INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	PRIMARY KEY (dismissal_id, fingerprint),
	FOREIGN KEY(dismissal_id) REFERENCES "_decisions" (id) ON DELETE CASCADE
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
	level_before_dismissal TEXT, gap TEXT, changed TEXT, inode TEXT, checksum TEXT, detection TEXT, setback TEXT, failed_attempt TEXT, unseen TEXT, retry_at DATETIME, used_ocr BOOLEAN DEFAULT 0 NOT NULL, waits_for TEXT DEFAULT '' NOT NULL, keying TEXT DEFAULT 'listed' NOT NULL, audience TEXT DEFAULT 'unknown' NOT NULL, people_noted INTEGER, dismissed BOOLEAN DEFAULT 0 NOT NULL, unknown_language BOOLEAN DEFAULT 0 NOT NULL, excluded BOOLEAN DEFAULT 0 NOT NULL, kinds TEXT, rights_id BIGINT, type TEXT, type_if_named TEXT, state TEXT DEFAULT 'open' NOT NULL, decision_id BIGINT, cause TEXT, private_people INTEGER,
	PRIMARY KEY (id),
	UNIQUE (path)
);

CREATE TABLE _fixed_files (
	fix INTEGER NOT NULL,
	position INTEGER NOT NULL,
	path TEXT NOT NULL,
	quarantine TEXT NOT NULL,
	state TEXT NOT NULL,
	reason TEXT,
	result TEXT,
	is_note BOOLEAN NOT NULL,
	companions JSON NOT NULL,
	seen TEXT NOT NULL,
	steps TEXT NOT NULL,
	is_settled BOOLEAN NOT NULL,
	changed DATETIME NOT NULL,
	PRIMARY KEY (fix, position),
	FOREIGN KEY(fix) REFERENCES _fixes (number)
);

CREATE TABLE _fixes (
	number INTEGER NOT NULL,
	action TEXT NOT NULL,
	author TEXT NOT NULL,
	created DATETIME NOT NULL,
	token TEXT NOT NULL,
	request TEXT NOT NULL,
	options JSON NOT NULL,
	decision BIGINT,
	PRIMARY KEY (number)
);

CREATE TABLE _held_files (
	hold INTEGER NOT NULL,
	path TEXT NOT NULL,
	id INTEGER NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(hold) REFERENCES _holds (number)
);

CREATE TABLE _held_values (
	dismissal_id INTEGER NOT NULL,
	hash TEXT NOT NULL,
	audience TEXT NOT NULL,
	FOREIGN KEY(dismissal_id) REFERENCES "_decisions" (id) ON DELETE CASCADE
);

CREATE TABLE _history (
	number INTEGER NOT NULL,
	path TEXT NOT NULL,
	time DATETIME NOT NULL,
	event TEXT NOT NULL,
	level_before TEXT,
	level TEXT,
	moved_from TEXT,
	cause TEXT, exposure_before TEXT, people_before INTEGER, dismissed_before BOOLEAN DEFAULT 0 NOT NULL, exposure TEXT, people INTEGER, dismissed BOOLEAN DEFAULT 0 NOT NULL, state_before TEXT, state TEXT, owner TEXT,
	PRIMARY KEY (number)
);

CREATE TABLE _holds (
	number INTEGER NOT NULL,
	path TEXT NOT NULL,
	note TEXT NOT NULL,
	author TEXT NOT NULL,
	created DATETIME NOT NULL,
	lifted DATETIME,
	lifted_by TEXT,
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

CREATE TABLE _reveals (
	number INTEGER NOT NULL,
	time DATETIME NOT NULL,
	author TEXT NOT NULL,
	path TEXT NOT NULL,
	PRIMARY KEY (number)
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

CREATE TABLE _sampled_files (
	sample_id INTEGER NOT NULL,
	turn INTEGER NOT NULL,
	path TEXT NOT NULL,
	digest TEXT,
	stratum TEXT NOT NULL,
	stratum_files INTEGER NOT NULL,
	is_sensitive BOOLEAN,
	author TEXT,
	judged DATETIME,
	PRIMARY KEY (sample_id, turn),
	FOREIGN KEY(sample_id) REFERENCES _samples (number)
);

CREATE TABLE _samples (
	number INTEGER NOT NULL,
	seed BIGINT NOT NULL,
	created DATETIME NOT NULL,
	folders TEXT NOT NULL,
	unread INTEGER NOT NULL,
	PRIMARY KEY (number)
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

CREATE VIEW decisions AS
        SELECT _decisions.id AS number, decision, path, author, created, note, until, assignee,
               scope, subject, undone, undone_by, ended,
               (undone IS NULL AND (until IS NULL OR until >= CURRENT_DATE) AND (
                   scope = 'value' OR EXISTS (
                       SELECT 1 FROM _files
                       WHERE _files.path = _decided_files.path AND decision_id = _decisions.id
                   )
               )) AS in_force
        FROM _decisions LEFT JOIN _decided_files ON _decided_files.decision_id = _decisions.id;

CREATE VIEW dismissals AS
        SELECT id AS number, scope, subject, note, created, copies,
               CASE WHEN scope != 'value' THEN (
                   SELECT count(*) FROM _files WHERE dismissed AND path IN (
                       SELECT path FROM _dismissed_files
                       WHERE dismissal_id = _decisions.id AND NOT ended
                   )
               ) END AS files
        FROM _decisions WHERE decision = 'false_alarm' AND undone IS NULL;

CREATE VIEW documents AS
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure, dismissed,
               (SELECT readers FROM _rights WHERE _rights.id = rights_id) AS readers,
               type,
               CASE WHEN state = 'approved' AND decision_id IN (SELECT id FROM _decisions WHERE until < CURRENT_DATE) THEN 'open' ELSE state END AS state,
               (SELECT assignee FROM _decisions WHERE _decisions.id = decision_id) AS assignee
        FROM _files;

CREATE VIEW findings AS
    SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
           confidence, whose, hidden, source
    FROM _facts, _files WHERE occurrences > 0 AND _files.id = _facts.file_id;

CREATE VIEW fixes AS
        SELECT number, action, author, created, path, state, changed, reason, result, quarantine
        FROM _fixes JOIN _fixed_files ON fix = number WHERE NOT is_note;

CREATE VIEW flagged AS SELECT * FROM documents WHERE level IN ('medium', 'high');

CREATE VIEW history AS
        SELECT path, time, event, level_before, level, moved_from, cause, dismissed_before,
               dismissed, exposure_before, exposure, people_before, people, state_before, state
        FROM _history;

CREATE VIEW legal_holds AS SELECT number, path, note, author, created, lifted, lifted_by FROM _holds;

CREATE VIEW readers AS
        SELECT path, name AS account, certain
        FROM _files
        JOIN _rights ON _rights.id = rights_id
        JOIN _readers ON _readers.list_id = _rights.list_id
        JOIN _accounts ON _accounts.id = account_id
        WHERE kind IN ('user', 'unknown');

CREATE VIEW reveals AS SELECT time, author, path FROM _reveals;

CREATE VIEW samples AS
        SELECT number, seed, created, stratum, stratum_files, turn, path, is_sensitive, author,
               judged
        FROM _samples JOIN _sampled_files ON sample_id = number;

CREATE INDEX ix__alerts_time ON _alerts (time);

CREATE INDEX ix__decided_files_decision ON _decided_files (decision_id, path);

CREATE INDEX ix__decided_files_path ON _decided_files (path);

CREATE INDEX ix__decisions_scope ON _decisions (scope);

CREATE INDEX ix__decisions_until ON _decisions (until);

CREATE INDEX ix__dismissed_files_digest ON _dismissed_files (digest);

CREATE INDEX ix__dismissed_files_path ON _dismissed_files (path);

CREATE INDEX ix__facts_fingerprint ON _facts (fingerprint);

CREATE INDEX ix__files_decided ON _files (state, decision_id) WHERE state != 'open';

CREATE INDEX ix__files_digest ON _files (digest);

CREATE INDEX ix__files_doubtful ON _files (status, stale, unseen, keying, path) WHERE (status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL OR keying != 'listed');

CREATE INDEX ix__files_flagged ON _files (cause, level, dismissed, state, decision_id, exposure, rights_id, people, owner, type, modified, kinds, path) WHERE level IN ('medium', 'high');

CREATE INDEX ix__files_folder ON _files (folder);

CREATE INDEX ix__files_rights_id ON _files (rights_id);

CREATE INDEX ix__files_score ON _files (score);

CREATE INDEX ix__fixed_files_path ON _fixed_files (path);

CREATE INDEX ix__fixed_files_result ON _fixed_files (result);

CREATE INDEX ix__held_files_path ON _held_files (path);

CREATE INDEX ix__held_values_hash ON _held_values (dismissal_id, hash);

CREATE INDEX ix__history_path ON _history (path);

CREATE INDEX ix__history_time ON _history (time);

CREATE INDEX ix__rights_list_id ON _rights (list_id);

CREATE INDEX ix__search_keys_key ON _search_keys ("key");

INSERT INTO alembic_version VALUES ('0008');
