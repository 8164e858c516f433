BEGIN TRANSACTION;
CREATE TABLE _alerts (
	number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	id TEXT NOT NULL,
	root TEXT NOT NULL,
	message TEXT NOT NULL,
	time DATETIME NOT NULL
);
INSERT INTO "_alerts" VALUES(1,'bcd90f8e-1ce1-4950-8945-157893a3f8c0','/srv/share','{"id": "bcd90f8e-1ce1-4950-8945-157893a3f8c0", "time": "2027-01-03T01:09:38Z", "event": "summary", "text": "Drivesift: caught up; 5 of 8 files are flagged", "files": 8, "levels": {"none": 2, "low": 1, "medium": 1, "high": 4}, "unread": 0, "root": "/srv/share"}','2027-01-03 01:09:38.520812');
INSERT INTO "_alerts" VALUES(2,'ab69a7d3-eb8f-4184-acd2-290493d01f84','/srv/share','{"id": "ab69a7d3-eb8f-4184-acd2-290493d01f84", "time": "2027-01-03T01:09:43Z", "event": "flagged", "text": "Drivesift: a file is now high, with a score of 73", "path": "/srv/share/sales/refund.txt", "level_before": null, "level": "high", "score": 73, "people": 1, "reasons": ["Payment card at line 1", "Name at line 1"], "owner": "root", "exposure": "everyone", "root": "/srv/share"}','2027-01-03 01:09:43.471132');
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
INSERT INTO "_audits" VALUES(1,'/srv/share','watch','0.1.0','{"policy": "default", "levels": {}, "rules": 0, "model": "shipped", "ocr": false, "limits": {"max_file_size": 100000, "file_timeout": 3600, "stall_timeout": 300, "worker_memory": 3000}, "exclude": [], "lists": {}, "patterns": [], "matchers": [], "allow": {"words": 0, "patterns": 0}}','{"outages": {}, "unlisted": {}, "unlisted_folders": 0, "skipped": []}','2027-01-03 01:09:35.970112','2027-01-03 01:09:38.509095');
INSERT INTO "_audits" VALUES(2,'/srv/share','scan','0.1.0','{"policy": "default", "levels": {}, "rules": 0, "model": "shipped", "ocr": false, "limits": {"max_file_size": 100000, "file_timeout": 3600, "stall_timeout": 300, "worker_memory": 3000}, "exclude": [], "lists": {}, "patterns": [], "matchers": [], "allow": {"words": 0, "patterns": 0}}','{"outages": {}, "unlisted": {}, "unlisted_folders": 0, "skipped": []}','2027-01-03 01:09:42.732427','2027-01-03 01:09:43.479438');
INSERT INTO "_audits" VALUES(3,'/srv/share','scan','0.1.0','{"policy": "default", "levels": {}, "rules": 0, "model": "shipped", "ocr": false, "limits": {"max_file_size": 100000, "file_timeout": 3600, "stall_timeout": 300, "worker_memory": 3000}, "exclude": [], "lists": {}, "patterns": [], "matchers": [], "allow": {"words": 0, "patterns": 0}}','{"outages": {}, "unlisted": {}, "unlisted_folders": 0, "skipped": []}','2027-01-03 01:09:44.141087','2027-01-03 01:09:44.157310');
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
INSERT INTO "_deliveries" VALUES('/srv/share','file',1);
CREATE TABLE _dismissals (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope TEXT NOT NULL,
	subject TEXT NOT NULL,
	note TEXT NOT NULL,
	created DATETIME NOT NULL
);
INSERT INTO "_dismissals" VALUES(1,'value','***2832','our own card','2027-01-03 01:09:40.000000');
INSERT INTO "_dismissals" VALUES(2,'value','***2832','our own card','2027-01-03 01:09:41.000000');
INSERT INTO "_dismissals" VALUES(3,'file','/srv/share/hr/staff.txt','guarded','2027-01-03 01:09:41.000000');
INSERT INTO "_dismissals" VALUES(4,'folder','/srv/share/samples','invented customers','2027-01-03 01:09:42.000000');
CREATE TABLE _dismissed_files (
	dismissal_id INTEGER NOT NULL,
	path TEXT NOT NULL,
	digest TEXT NOT NULL,
	PRIMARY KEY (dismissal_id, path, digest),
	FOREIGN KEY(dismissal_id) REFERENCES _dismissals (id) ON DELETE CASCADE
);
INSERT INTO "_dismissed_files" VALUES(3,'/srv/share/hr/staff.txt','3c6e0d3a724f5844e3cb1275');
INSERT INTO "_dismissed_files" VALUES(4,'/srv/share/samples/Gareth Lowther 4556 7375 8689 9855.txt','8dbdf239010475d6da90f421');
INSERT INTO "_dismissed_files" VALUES(4,'/srv/share/samples/order.txt','2cf9c204f909ec96c303b678');
INSERT INTO "_dismissed_files" VALUES(4,'/srv/share/samples/readme.txt','14cf681625afd10f1d5f2cec');
INSERT INTO "_dismissed_files" VALUES(4,'/srv/share/sales/Edith Jane Farrow.txt','8dbdf239010475d6da90f421');
INSERT INTO "_dismissed_files" VALUES(3,'/srv/share/public/deleted copy.txt','3c6e0d3a724f5844e3cb1275');
INSERT INTO "_dismissed_files" VALUES(3,'/srv/share/public/staff copy.txt','3c6e0d3a724f5844e3cb1275');
CREATE TABLE _dismissed_values (
	dismissal_id INTEGER NOT NULL,
	fingerprint TEXT NOT NULL,
	PRIMARY KEY (dismissal_id, fingerprint),
	FOREIGN KEY(dismissal_id) REFERENCES _dismissals (id) ON DELETE CASCADE
);
INSERT INTO "_dismissed_values" VALUES(1,'059bfe98084d063c8d8b2f26');
INSERT INTO "_dismissed_values" VALUES(2,'059bfe98084d063c8d8b2f26');
INSERT INTO "_dismissed_values" VALUES(3,'9fb3981ef9be9e599d7bd5a8');
INSERT INTO "_dismissed_values" VALUES(3,'deb1cf9f0e4e4bdfd15506ec');
INSERT INTO "_dismissed_values" VALUES(3,'f4d2fb066db4e18f6a70a52f');
INSERT INTO "_dismissed_values" VALUES(4,'514d25e735d97eef150c8654');
INSERT INTO "_dismissed_values" VALUES(4,'e35f552c9754a16e3ad7eb17');
INSERT INTO "_dismissed_values" VALUES(4,'189d7609e6ada365614fc78b');
INSERT INTO "_dismissed_values" VALUES(4,'15b93f2d9dbc84c24cc29d0f');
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
INSERT INTO "_facts" VALUES(1,0,'9fb3981ef9be9e599d7bd5a8','PERSON','full_name','H*** M***','work','','9fb3981ef9be9e599d7bd5a8','line 1',1,1.0,0,'text');
INSERT INTO "_facts" VALUES(1,1,'deb1cf9f0e4e4bdfd15506ec','DATE','date_of_birth','***','private','it follows a tenant, patient, employee or the like','9fb3981ef9be9e599d7bd5a8','line 2',1,0.9,0,'text');
INSERT INTO "_facts" VALUES(1,2,'f4d2fb066db4e18f6a70a52f','ADDRESS','','*** A*** R***','private','the text calls it private','9fb3981ef9be9e599d7bd5a8','line 3',1,0.97,0,'text');
INSERT INTO "_facts" VALUES(3,0,'9fb3981ef9be9e599d7bd5a8','PERSON','full_name','H*** M***','work','','9fb3981ef9be9e599d7bd5a8','line 1',1,1.0,0,'text');
INSERT INTO "_facts" VALUES(3,1,'deb1cf9f0e4e4bdfd15506ec','DATE','date_of_birth','***','private','it follows a tenant, patient, employee or the like','9fb3981ef9be9e599d7bd5a8','line 2',1,0.9,0,'text');
INSERT INTO "_facts" VALUES(3,2,'f4d2fb066db4e18f6a70a52f','ADDRESS','','*** A*** R***','private','the text calls it private','9fb3981ef9be9e599d7bd5a8','line 3',1,0.97,0,'text');
INSERT INTO "_facts" VALUES(4,0,'0dcac928bdbde817c6751c30','PERSON','full_name','E*** J*** F***','work','','0dcac928bdbde817c6751c30','file name',1,0.87,0,'file name');
INSERT INTO "_facts" VALUES(5,0,'059bfe98084d063c8d8b2f26','CARD','','***2832','private','','','file name',1,0.9,0,'file name');
INSERT INTO "_facts" VALUES(6,0,'391cb3c5b29fdfd349053ce9','PERSON','full_name','R*** W***','work','','391cb3c5b29fdfd349053ce9','line 1',1,1.0,0,'text');
INSERT INTO "_facts" VALUES(6,1,'059bfe98084d063c8d8b2f26','CARD','','***2832','private','','391cb3c5b29fdfd349053ce9','line 1',1,0.9,0,'text');
INSERT INTO "_facts" VALUES(7,0,'aeabaf8217ddf210a0fe397f','PERSON','full_name','E*** F***','work','','aeabaf8217ddf210a0fe397f','line 1',1,0.98,0,'text');
INSERT INTO "_facts" VALUES(7,1,'cded656309ca607ef804f597','CARD','','***6467','private','','aeabaf8217ddf210a0fe397f','line 1',1,0.9,0,'text');
INSERT INTO "_facts" VALUES(8,0,'514d25e735d97eef150c8654','PERSON','full_name','G*** L***','work','','514d25e735d97eef150c8654','file name',1,1.0,0,'file name');
INSERT INTO "_facts" VALUES(8,1,'e35f552c9754a16e3ad7eb17','CARD','','***9855','private','','514d25e735d97eef150c8654','file name',1,0.9,0,'file name');
INSERT INTO "_facts" VALUES(9,0,'189d7609e6ada365614fc78b','PERSON','full_name','O*** T***','work','','189d7609e6ada365614fc78b','line 1',1,1.0,0,'text');
INSERT INTO "_facts" VALUES(9,1,'15b93f2d9dbc84c24cc29d0f','CARD','','***9903','private','','189d7609e6ada365614fc78b','line 1',1,0.9,0,'text');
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
	level_before_dismissal TEXT, gap TEXT, changed TEXT, inode TEXT, sample TEXT, detection TEXT, setback TEXT, failed_attempt TEXT, unseen TEXT, retry_at DATETIME, used_ocr BOOLEAN DEFAULT 0 NOT NULL, waits_for TEXT DEFAULT '' NOT NULL, keying TEXT DEFAULT 'listed' NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (path)
);
INSERT INTO "_files" VALUES(1,'/srv/share/hr/staff.txt','/srv/share/hr','scanned',NULL,'en','text','root','84 1700000000000000000',84,'2023-11-14 22:13:20.000000','owner','3c6e0d3a724f5844e3cb1275',0,0,0,'none','Dismissed as harmless (dismissal 3)','medium',NULL,'1798938582234460783 33188 0 0 0','1606737','3c6e0d3a724f5844e3cb1275','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(3,'/srv/share/public/staff copy.txt','/srv/share/public','scanned',NULL,'en','text','root','84 1700000000000000000',84,'2023-11-14 22:13:20.000000','everyone','3c6e0d3a724f5844e3cb1275',0,0,0,'none','Dismissed as harmless (dismissal 3)','medium',NULL,'1798938582234847645 33188 0 0 0','1608527','3c6e0d3a724f5844e3cb1275','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(4,'/srv/share/sales/Edith Jane Farrow.txt','/srv/share/sales','scanned',NULL,'en','text','root','68 1700000000000000000',68,'2023-11-14 22:13:20.000000','everyone','8dbdf239010475d6da90f421',0,0,0,'none','Dismissed as harmless (dismissal 4)','low',NULL,'1798938582235241666 33188 0 0 0','1606705','8dbdf239010475d6da90f421','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(5,'/srv/share/sales/card 4916 3385 0608 2832.txt','/srv/share/sales','scanned',NULL,'en','text','root','68 1700000000000000000',68,'2023-11-14 22:13:20.000000','everyone','8dbdf239010475d6da90f421',0,0,0,'none','Dismissed values are not counted','high',NULL,'1798938582235179132 33188 0 0 0','1606674','8dbdf239010475d6da90f421','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(6,'/srv/share/sales/invoice.txt','/srv/share/sales','scanned',NULL,'en','text','root','56 1700000000000000000',56,'2023-11-14 22:13:20.000000','everyone','0be0ce5c17fe00f5b8f3610a',0,5,1,'low','Name at line 1
Dismissed values are not counted','high',NULL,'1798938582235116141 33188 0 0 0','1606143','0be0ce5c17fe00f5b8f3610a','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(7,'/srv/share/sales/refund.txt','/srv/share/sales','scanned',NULL,'en','text','root','54 1700000000000000000',54,'2023-11-14 22:13:20.000000','everyone','f805b429e697ddba7cf882df',0,73,1,'high','Payment card at line 1
Name at line 1','high',NULL,'1798938582235308436 33188 0 0 0','1608528','f805b429e697ddba7cf882df','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(8,'/srv/share/samples/Gareth Lowther 4556 7375 8689 9855.txt','/srv/share/samples','scanned',NULL,'en','text','root','68 1700000000000000000',68,'2023-11-14 22:13:20.000000','everyone','8dbdf239010475d6da90f421',0,0,0,'none','Dismissed as harmless (dismissal 4)','high',NULL,'1798938582234980313 33188 0 0 0','1606669','8dbdf239010475d6da90f421','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(9,'/srv/share/samples/order.txt','/srv/share/samples','scanned',NULL,'en','text','root','144 1700000000000000000',144,'2023-11-14 22:13:20.000000','everyone','2cf9c204f909ec96c303b678',0,0,0,'none','Dismissed as harmless (dismissal 4)','high',NULL,'1798938582234902875 33188 0 0 0','1606161','2cf9c204f909ec96c303b678','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(10,'/srv/share/samples/readme.txt','/srv/share/samples','scanned',NULL,'en','text','root','158 1700000000000000000',158,'2023-11-14 22:13:20.000000','everyone','14cf681625afd10f1d5f2cec',0,0,0,'none','No identifiable person','none',NULL,'1798938582235047965 33188 0 0 0','1606696','14cf681625afd10f1d5f2cec','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
INSERT INTO "_files" VALUES(11,'/srv/share/works/pump.txt','/srv/share/works','scanned',NULL,'en','text','root','68 1700000000000000000',68,'2023-11-14 22:13:20.000000','everyone','8dbdf239010475d6da90f421',0,0,0,'none','No identifiable person','none',NULL,'1798938582235350197 33188 0 0 0','1606070','8dbdf239010475d6da90f421','b8dd364e0906831d5a3a3797',NULL,NULL,NULL,NULL,0,'','listed');
CREATE TABLE _history (
	number INTEGER NOT NULL,
	path TEXT NOT NULL,
	time DATETIME NOT NULL,
	event TEXT NOT NULL,
	level_before TEXT,
	level TEXT,
	moved_from TEXT,
	cause TEXT,
	PRIMARY KEY (number)
);
INSERT INTO "_history" VALUES(1,'/srv/share/hr/staff.txt','2027-01-03 01:09:38.277794','appeared',NULL,'medium',NULL,NULL);
INSERT INTO "_history" VALUES(2,'/srv/share/sales/Edith Jane Farrow.txt','2027-01-03 01:09:38.301458','appeared',NULL,'low',NULL,NULL);
INSERT INTO "_history" VALUES(3,'/srv/share/sales/card 4916 3385 0608 2832.txt','2027-01-03 01:09:38.301458','appeared',NULL,'high',NULL,NULL);
INSERT INTO "_history" VALUES(4,'/srv/share/sales/invoice.txt','2027-01-03 01:09:38.301458','appeared',NULL,'high',NULL,NULL);
INSERT INTO "_history" VALUES(5,'/srv/share/samples/Gareth Lowther 4556 7375 8689 9855.txt','2027-01-03 01:09:38.301458','appeared',NULL,'high',NULL,NULL);
INSERT INTO "_history" VALUES(6,'/srv/share/samples/order.txt','2027-01-03 01:09:38.301458','appeared',NULL,'high',NULL,NULL);
INSERT INTO "_history" VALUES(7,'/srv/share/samples/readme.txt','2027-01-03 01:09:38.301458','appeared',NULL,'none',NULL,NULL);
INSERT INTO "_history" VALUES(8,'/srv/share/works/pump.txt','2027-01-03 01:09:38.301458','appeared',NULL,'none',NULL,NULL);
INSERT INTO "_history" VALUES(9,'/srv/share/sales/card 4916 3385 0608 2832.txt','2027-01-03 01:09:40.640598','changed','high','none',NULL,'dismissal');
INSERT INTO "_history" VALUES(10,'/srv/share/sales/invoice.txt','2027-01-03 01:09:40.641629','changed','high','low',NULL,'dismissal');
INSERT INTO "_history" VALUES(11,'/srv/share/hr/staff.txt','2027-01-03 01:09:41.652839','changed','medium','none',NULL,'dismissal');
INSERT INTO "_history" VALUES(12,'/srv/share/samples/Gareth Lowther 4556 7375 8689 9855.txt','2027-01-03 01:09:42.214341','changed','high','none',NULL,'dismissal');
INSERT INTO "_history" VALUES(13,'/srv/share/samples/order.txt','2027-01-03 01:09:42.215946','changed','high','none',NULL,'dismissal');
INSERT INTO "_history" VALUES(14,'/srv/share/sales/Edith Jane Farrow.txt','2027-01-03 01:09:42.217136','changed','low','none',NULL,'dismissal');
INSERT INTO "_history" VALUES(15,'/srv/share/public/deleted copy.txt','2027-01-03 01:09:43.465947','appeared',NULL,'none',NULL,NULL);
INSERT INTO "_history" VALUES(16,'/srv/share/public/staff copy.txt','2027-01-03 01:09:43.465947','appeared',NULL,'none',NULL,NULL);
INSERT INTO "_history" VALUES(17,'/srv/share/sales/refund.txt','2027-01-03 01:09:43.465947','appeared',NULL,'high',NULL,NULL);
INSERT INTO "_history" VALUES(18,'/srv/share/public/deleted copy.txt','2027-01-03 01:09:44.155741','went','none',NULL,NULL,NULL);
CREATE TABLE _mounts (
	path TEXT NOT NULL,
	PRIMARY KEY (path)
);
INSERT INTO "_mounts" VALUES('/');
CREATE TABLE _properties (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "_properties" VALUES('key','4213cddd89d61b43460bba83');
INSERT INTO "_properties" VALUES('policy','{"rules":[{"level":"high","says":"National ID","what":["NATIONAL_ID"],"whose":[],"beside":""},{"level":"high","says":"Payment card","what":["CARD"],"whose":[],"beside":""},{"level":"high","says":"Credential","what":["SECRET"],"whose":[],"beside":""},{"level":"high","says":"A person''s health","what":["HEALTH","health"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s religion","what":["religion"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s ethnicity","what":["ethnicity"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s union membership","what":["union"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s politics","what":["politics"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s sex life","what":["sex_life"],"whose":["private"],"beside":""},{"level":"high","says":"A person''s convictions","what":["conviction"],"whose":["private"],"beside":""},{"level":"medium","says":"Home address","what":["ADDRESS"],"whose":["private"],"beside":""},{"level":"medium","says":"Date of birth","what":["date_of_birth"],"whose":["private"],"beside":""},{"level":"medium","says":"Own bank account","what":["IBAN","BANK_ACCOUNT"],"whose":["private"],"beside":""},{"level":"medium","says":"Private contact details","what":["PHONE","EMAIL"],"whose":["private"],"beside":""},{"level":"medium","says":"A person''s pay","what":["pay"],"whose":["private"],"beside":""},{"level":"medium","says":"A person''s appraisal","what":["appraisal"],"whose":["private"],"beside":""},{"level":"medium","says":"A disciplinary matter","what":["discipline"],"whose":["private"],"beside":""},{"level":"medium","says":"A person''s dismissal","what":["dismissal"],"whose":["private"],"beside":""},{"level":"medium","says":"A person''s debt","what":["debt"],"whose":["private"],"beside":""},{"level":"medium","says":"A person''s private matter","what":["private_matter"],"whose":["private"],"beside":""},{"level":"low","says":"Name","what":["PERSON"],"whose":["work","private"],"beside":""},{"level":"low","says":"Work contact details","what":["PHONE","EMAIL"],"whose":["work"],"beside":""},{"level":"low","says":"A key to a person","what":["CODE"],"whose":["work","private"],"beside":""}]}');
INSERT INTO "_properties" VALUES('identity of /srv/share','65024 1605937 1798938574627145501');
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
INSERT INTO "_search_keys" VALUES(1,'',-463564980746784413,'line 1');
INSERT INTO "_search_keys" VALUES(3,'',-463564980746784413,'line 1');
INSERT INTO "_search_keys" VALUES(4,'',-5860397516811537904,'file name');
INSERT INTO "_search_keys" VALUES(4,'',-5493646854441356758,'file name');
INSERT INTO "_search_keys" VALUES(4,'',2021759398177161847,'file name');
INSERT INTO "_search_keys" VALUES(4,'',6167887205514055015,'file name');
INSERT INTO "_search_keys" VALUES(6,'',-7411435854601364087,'line 1');
INSERT INTO "_search_keys" VALUES(7,'',2021759398177161847,'line 1');
INSERT INTO "_search_keys" VALUES(8,'',-4902592199886541909,'file name');
INSERT INTO "_search_keys" VALUES(9,'',7766548321397970938,'line 1');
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
INSERT INTO "_watches" VALUES('/srv/share',1798938575961073051,1,'2027-01-03 01:09:38.924456','events','[]',0,'2027-01-03 01:09:35.975784');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE VIEW alerts AS SELECT id, time, root, message FROM _alerts;
CREATE VIEW audits AS SELECT root, started, finished, version, settings, unread, command FROM _audits;
CREATE VIEW documents AS
        SELECT path, status,
               NULLIF(SUBSTR(
                   COALESCE('; ' || reason || COALESCE(' (at ' || gap || ')', ''), '')
                   || COALESCE('; ' || setback, '') || COALESCE('; ' || unseen, ''), 3
               ), '') AS reason,
               level, score, people, reasons, level_before_dismissal,
               (stale OR unseen IS NOT NULL) AS stale,
               language, format, size, modified, owner, exposure
        FROM _files;
CREATE VIEW findings AS
    SELECT path, label, NULLIF(kind, '') AS kind, masked, fingerprint, occurrences, location,
           confidence, whose, hidden, source
    FROM _facts, _files WHERE occurrences > 0 AND _files.id = _facts.file_id;
CREATE VIEW flagged AS SELECT * FROM documents WHERE level IN ('medium', 'high');
CREATE VIEW history AS SELECT path, time, event, level_before, level, moved_from, cause FROM _history;
CREATE INDEX ix__alerts_time ON _alerts (time);
CREATE INDEX ix__dismissed_files_digest ON _dismissed_files (digest);
CREATE INDEX ix__dismissed_files_path ON _dismissed_files (path);
CREATE INDEX ix__facts_fingerprint ON _facts (fingerprint);
CREATE INDEX ix__files_digest ON _files (digest);
CREATE INDEX ix__files_doubtful ON _files (status, stale, unseen, keying, path) WHERE (status NOT IN ('scanned', 'empty') OR stale OR unseen IS NOT NULL OR keying != 'listed');
CREATE INDEX ix__files_folder ON _files (folder);
CREATE INDEX ix__files_score ON _files (score);
CREATE INDEX ix__history_path ON _history (path);
CREATE INDEX ix__history_time ON _history (time);
CREATE INDEX ix__search_keys_key ON _search_keys ("key");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('_audits',3);
INSERT INTO "sqlite_sequence" VALUES('_alerts',2);
INSERT INTO "sqlite_sequence" VALUES('_dismissals',4);
COMMIT;
