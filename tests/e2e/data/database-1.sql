-- A database of schema version 1, as `sqlite3 .dump` gives it, after the pragmas that it leaves out.
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA application_id = 1414939988;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    -- Random. The farm knows a use by this and its id, which a restored backup would use again.
    token BLOB NOT NULL,
    time_us INTEGER NOT NULL,
    host TEXT NOT NULL,
    version TEXT NOT NULL,
    rules_digest BLOB NOT NULL,
    site_rules TEXT -- the digests of its rule_files
) STRICT;
INSERT INTO runs VALUES(1,X'f21012f2147c77c2d7272dd67e364bc9',1798208301666714,'build-1','1.0.0',X'4561e1b7c6b20057c9dde06cc5b89790eb62184aa57e900a180729f8b3e6efa4','5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a');
INSERT INTO runs VALUES(4,X'48bcc5dc9319cc5659f6b6fde1f729bc',1798208302977616,'build-1','1.0.0',X'4561e1b7c6b20057c9dde06cc5b89790eb62184aa57e900a180729f8b3e6efa4',NULL);
CREATE TABLE rule_files (
    rules_digest BLOB PRIMARY KEY, -- as the verdicts that it decides have it
    run_id INTEGER NOT NULL, -- the first to load it
    op_type TEXT NOT NULL,
    name TEXT,
    content BLOB NOT NULL
) STRICT;
INSERT INTO rule_files VALUES(X'5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a',1,'Mine','rules/mine.yaml',X'7b6f703a204d696e652c207072656669783a206d696e652c20696e707574733a207b783a207b7d7d7d');
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL,
    run_id INTEGER NOT NULL,
    time_us INTEGER NOT NULL,
    kind TEXT NOT NULL,
    op_type TEXT,
    target TEXT,
    verdict TEXT NOT NULL,
    rules_digest BLOB NOT NULL,
    not_checked TEXT,
    omitted INTEGER NOT NULL,
    description_size INTEGER NOT NULL,
    pieces_digest BLOB, -- of a large description: SHA-256 of its zstd frame
    result BLOB NOT NULL,
    description BLOB -- a small one
) STRICT;
INSERT INTO verdicts VALUES(2,X'e1bd47aa3ca2ff6f925e698210eac52312eb257ba8632f813fd47719ff656865',4,1798208303028885,'graph',NULL,NULL,'invalid',X'58979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e',NULL,0,97,NULL,X'08022220e1bd47aa3ca2ff6f925e698210eac52312eb257ba8632f813fd47719ff6568652a2058979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e3290010a0f67726170682e7265662e696e70757410031a1667726170682e6f70735b305d2e696e707574735b305d221f6f70206f302028455850292072656164732061206e756c6c2074656e736f722a3f6465636c617265207468652074656e736f722c206f7220706f696e7420746865206f7020617420746865206f6e652074686174207265706c616365642069744a010042150a0f67726170682e7265662e696e70757410031801',X'525f4a01005201046205736565643062027430620274316a030000007a026f307a026f318201190a046670313612024e441a030a012022030a01202a030a01009a01020000a201020101aa01020102b201020101ba01020204ca01050a03455850');
INSERT INTO verdicts VALUES(3,X'dda916989af1abb0c42822c3fc335bd2c1e267c31fcaaf799bcd942ab1176100',4,1798208303031733,'graph',NULL,NULL,'valid',X'58979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e',NULL,0,4930,X'7fb3df4b11dec5685dd01e4ae6d3c6a8da38c4b7dc02da879b7a93faf9579925',X'08012220dda916989af1abb0c42822c3fc335bd2c1e267c31fcaaf799bcd942ab11761002a2058979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e',NULL);
INSERT INTO verdicts VALUES(4,X'4925161aa00287509396dca42f5da3d46978ac759fc992cb1f34278ed7a24ae2',4,1798208303050774,'op','Tile','ascend950','unknown',X'4561e1b7c6b20057c9dde06cc5b89790eb62184aa57e900a180729f8b3e6efa4',NULL,0,53,NULL,X'080322204925161aa00287509396dca42f5da3d46978ac759fc992cb1f34278ed7a24ae22a204561e1b7c6b20057c9dde06cc5b89790eb62184aa57e900a180729f8b3e6efa432a5010a0f6f702e756e6b6e6f776e5f7479706510021a076f702e74797065223c746865726520617265206e6f2072756c657320666f7220746865206f70202254696c65222c20736f206e6f7468696e672077617320636865636b65642a49746865206e656172657374206f7020776974682072756c657320697320466c6173684174746e3b202d2d72756c6573204449522061646473206120736974652773206f776e206f707342150a0f6f702e756e6b6e6f776e5f7479706510021801',X'0a09617363656e643935301a0c1a0a0a066163636573731002221a0a0454696c651a120a01781204667031361a030a012022024e44');
INSERT INTO verdicts VALUES(5,X'e5cd8b4a4965ea1cdad99e0d1f6b76a1f601013a2c2ae01fba998ebd2f365d18',4,1798208303063750,'access',NULL,NULL,'valid',X'58979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e',NULL,0,51,NULL,X'08012220e5cd8b4a4965ea1cdad99e0d1f6b76a1f601013a2c2ae01fba998ebd2f365d182a2058979d9c9e257e0e809d13fa1f2e77d209cf974f1852d6e697ed2727824b361e32ea010a146163636573732e6f75745f6f665f626f756e647310021a0f6163636573732e73686170655b305d22576174206e203d20313a206f6e206178697320302c206f6666736574203020706c757320657874656e742031323820656e6473206174203132382c20627574207468652062756666657220656e6473206174203120286e292a5763757420746865206c6173742074696c6520746f2077686174206973206c6566742c20617320696e206d696e286e202d2069202a20742c2074292c20616e6420636865636b20746865206c6f6f70277320626f756e64733a050a016e100242060a0100120101421c0a146163636573732e6f75745f6f665f626f756e6473100218012001',X'120c0a016e1a02080222030880041a0c1a0a0a0661636365737310024a150a030a010012040a02800222080a0100120312016e');
CREATE TABLE failures (
    verdict_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    count INTEGER NOT NULL,
    waived INTEGER NOT NULL,
    PRIMARY KEY (verdict_id, position)
) STRICT, WITHOUT ROWID;
INSERT INTO failures VALUES(2,0,'graph.ref.input','error',1,0);
INSERT INTO failures VALUES(4,0,'op.unknown_type','warning',1,0);
INSERT INTO failures VALUES(5,0,'access.out_of_bounds','warning',1,1);
CREATE TABLE diagnostics (
    verdict_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    rule TEXT NOT NULL,
    severity TEXT NOT NULL,
    path TEXT,
    message TEXT,
    hint TEXT,
    witness TEXT,
    PRIMARY KEY (verdict_id, position)
) STRICT, WITHOUT ROWID;
INSERT INTO diagnostics VALUES(2,0,'graph.ref.input','error','graph.ops[0].inputs[0]','op o0 (EXP) reads a null tensor','declare the tensor, or point the op at the one that replaced it',NULL);
INSERT INTO diagnostics VALUES(4,0,'op.unknown_type','warning','op.type','there are no rules for the op "Tile", so nothing was checked','the nearest op with rules is FlashAttn; --rules DIR adds a site''s own ops',NULL);
INSERT INTO diagnostics VALUES(5,0,'access.out_of_bounds','warning','access.shape[0]','at n = 1: on axis 0, offset 0 plus extent 128 ends at 128, but the buffer ends at 1 (n)','cut the last tile to what is left, as in min(n - i * t, t), and check the loop''s bounds','n=1');
CREATE TABLE overrides (
    verdict_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    action TEXT NOT NULL,
    selector TEXT,
    PRIMARY KEY (verdict_id, position)
) STRICT, WITHOUT ROWID;
INSERT INTO overrides VALUES(4,0,'warn','access');
INSERT INTO overrides VALUES(5,0,'warn','access');
CREATE TABLE pieces (
    digest BLOB NOT NULL,
    position INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (digest, position)
) STRICT;
INSERT INTO pieces VALUES(X'7fb3df4b11dec5685dd01e4ae6d3c6a8da38c4b7dc02da879b7a93faf9579925',0,X'28b52ffd604212dd2c00aa7cfc1437e09e423a10451451441145141c641045145144114514911585c2025e4b0104218a28a28ae2c1bdf7de7bcbed10434c3004cefe90f416010e01210125015f28f9fb247f9de46f93fc6592bf2af9bb247f23c95f19f91b237f61e4ef8bfc7591bf2df29745fe6ae4ef8afc8d227f25e46f84fc8590bf0ff2d741fe36c85f06f9ab90bf0bf23782fc958fbff1f1173efebec75ff7f8db1e7fd9e3af3efeaec7dfe8f1573afe46c75fe8f8fb1c7f9de36f73fc658ebfeaf8bb1c7f23c75fd9f81b1b7f61e3ef6bfc758dbfadf19735fe6ae3ef6afc8d1a7f25e36f64fc858cbf8ff1d731fe36c65fc6f8ab8cbf8bf13762fc95cadfa8fc85cadfa7fc75cadfa6fc65ca5f55fe2ee56fa4fc958bbf71f1172efebec55fb7f8db167fd9e2af2efeaec5df68f157b2dac86a21ab7dacd6b1dac66a19ab5556bb586dc46a23162d5ad408b0900f4502400221410b896fc9e63bb2f9866cbe1f9b6fc7e6bbb1f9666cbe95cdf762f31db1f9963adf51e71bea7c3f9d6fa7f3dd74be99ceb7ea7c2f9def48e75baef98e6bbee19aefb7e6dbadf96e6bbed99a6f5df3bdd67c476bbee5541da76a3855bfa9da4dd56daa6653b54ed56baa8ea66a008a070ce9545555555555555555555555555555555555555555555555555555555555195a29a594524a29658c31c618638c104208218410bef7de7befbde79c73ce39e75c6badb5d65a6b8c31c618638c45f89c2e86b6e96268992e86567531b44b17431be96268e55a0c6d5c8ba1856b31b46f2d86d6adc5d0b6b5185ab61643ab6b31b46b2d86365a8ba195d1626863b4185a182d86f6458ba175d162685bb4185a162d8656a3c5d0ae6831b451b4185a29f91b25070f92cf197010a10ebc35c305e4b320ed90ce39e79c73ceb5d65a6badb5c618638c31c698aaaaaaaaea5a6badb5d65a91461a69a491461a69a451a4136a29a594524a29658c31c618638c104208218410bef7de7befbde79c73ce39e75c6badb5d65a6b8c31c618638ca9aaaaaaaa46f85c63baa2b526d432c2e71ad315456b422de57c4739df50cef793f3ede47c3739df4cceb7caf95e72be2339df32ce778cf30de37cbf38df2ece778bf3cde27c6b9cef15e73b8af32de17c4738df10cef783f3ede07c3738df0cceb7c2f95e70be2338dff2cd777cf30ddf7cbf37dfeecd777bf3cdde7ceb9beff5e63b7af32ddd7c4737dfd0cdf773f3eddc7c3737dfcccdb7baf95e6ebe2337dfb2cd776cf30ddb7cbf36dfaecd776bf3cdda7c6b9befd5e63b6a33234e74b84f801406f27130e94a523f690ad403fa8176403abee77a9ee7787ee7765ee7743ee7721ee770fee66edee66cbee66a9ee6687ee6665ee6643ee6621ee65feee55dcee55b9ee5587ee5565ee5543ee5521ee550fee44edee44cbee44a9ee4487ee4465ee4443ee4421ee440fee33edee33fdf711d6a8fd2a3f2283cea8eb2a3ea283a6a8e92a3e22838ea8d72a3da28366a8d52a3d22834ea8c32a3ca28326a8c12a3c2a82fca8beaa2b8a82d2a8bc2a2ae282baa8aa2a2a628292a8a82a29e2827aa8962a29628252a8942a28e2823aa8822a28628212a8802a27e281faa87fa513b948eb427e94979129e7427d94975129d3427c94971129cf426b9496d129bb426a94969129a742699496512993426894961d297e42575495cd2969425614957929554255149539294142541494f9293d42431494b92929424214947929154241149439290142401493f928fd423fda41d49470e1c7dc306d3982123068c172e58ec0a1529509c305182c4081121407cf0c06183860c182ec4d734b25081c2040911203c70d080818204080e182840c06780004801f897f424a99fb4e4271d01907c4ee141f239848127a821d80b92a4feb171b107291486031280d0efffffff06c4d65a341a806e5500fc768a80b485b337a57dea41377deaa09b3ef52790519a942c81c69f82be183ee9a106c0e5ec6d33df02bc79773719b7d17b29bfb40a');
CREATE TABLE loose_pieces (
    digest BLOB PRIMARY KEY,
    touched_us INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE uses (
    id INTEGER PRIMARY KEY,
    verdict_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    time_us INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    pid INTEGER NOT NULL,
    hit INTEGER NOT NULL,
    tool TEXT,
    build TEXT,
    name TEXT,
    file TEXT,
    line INTEGER
) STRICT;
INSERT INTO uses VALUES(5,2,4,1798208303028885,1000,21056,0,'cc','4711',NULL,NULL,NULL);
INSERT INTO uses VALUES(6,3,4,1798208303031733,1000,21056,0,'cc','4711',NULL,NULL,NULL);
INSERT INTO uses VALUES(8,4,4,1798208303050774,1000,21140,0,'tensorvet','4712','layer0','model.py',12);
INSERT INTO uses VALUES(9,5,4,1798208303063750,1000,21140,0,'tensorvet','4712',NULL,NULL,NULL);
CREATE TABLE repeats (
    id INTEGER PRIMARY KEY,
    use_id INTEGER NOT NULL UNIQUE,
    count INTEGER NOT NULL,
    last_time_us INTEGER NOT NULL
) STRICT;
INSERT INTO repeats VALUES(7,5,2,1798208303032442);
CREATE TABLE prunings (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time_us INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    verdicts INTEGER NOT NULL,
    oldest_time_us INTEGER NOT NULL,
    newest_time_us INTEGER NOT NULL,
    UNIQUE (run_id, day, reason)
) STRICT;
INSERT INTO prunings VALUES(3,1,20812,'age',1798208302787701,1,1,1798208301687263,1798208301687263);
CREATE TABLE state (
    last_serial INTEGER NOT NULL,
    last_verdict_id INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    verdicts INTEGER NOT NULL,
    shipped_serial INTEGER NOT NULL
) STRICT;
INSERT INTO state VALUES(9,5,4,4,0);
CREATE UNIQUE INDEX verdicts_by_key ON verdicts (key);
CREATE INDEX verdicts_by_pieces ON verdicts (pieces_digest) WHERE pieces_digest IS NOT NULL;
CREATE INDEX uses_by_time ON uses (time_us);
CREATE INDEX uses_by_verdict ON uses (verdict_id, time_us);
CREATE INDEX uses_by_build ON uses (build, time_us) WHERE build IS NOT NULL;
CREATE TRIGGER use_pruned AFTER DELETE ON uses BEGIN
    DELETE FROM repeats WHERE use_id = old.id;
END;
CREATE TRIGGER verdict_pruned AFTER DELETE ON verdicts BEGIN
    DELETE FROM failures WHERE verdict_id = old.id;
    DELETE FROM diagnostics WHERE verdict_id = old.id;
    DELETE FROM overrides WHERE verdict_id = old.id;
    INSERT OR IGNORE INTO loose_pieces SELECT old.pieces_digest, 0 WHERE old.pieces_digest NOTNULL;
END;
CREATE VIEW audit_verdicts AS
SELECT r.host, v.id AS verdict_id, lower(hex(v.key)) AS key, v.key AS key_bytes,
       strftime('%Y-%m-%dT%H:%M:%SZ', v.time_us / 1000000, 'unixepoch') AS time, v.time_us,
       v.kind, v.op_type, v.target, v.verdict, lower(hex(v.rules_digest)) AS rules_digest,
       (SELECT group_concat(rule, ' ') FROM failures WHERE verdict_id = v.id) AS failed_rules,
       (SELECT group_concat(action || ':' || coalesce(selector, ''), ' ')
        FROM overrides WHERE verdict_id = v.id) AS overrides,
       v.not_checked, v.omitted, v.description_size
FROM verdicts v LEFT JOIN runs r ON r.id = v.run_id;
CREATE VIEW audit_uses AS
SELECT r.host, u.id AS use_id,
       strftime('%Y-%m-%dT%H:%M:%SZ', u.time_us / 1000000, 'unixepoch') AS time, u.time_us,
       coalesce(p.last_time_us, u.time_us) AS last_time_us,
       u.uid, u.pid, u.tool, u.build, u.name, u.file, u.line,
       CASE u.hit WHEN 0 THEN 'miss' ELSE 'hit' END AS cache, 1 + coalesce(p.count, 0) AS answers,
       u.verdict_id, lower(hex(v.key)) AS key, v.key AS key_bytes,
       v.kind, v.op_type, v.target, v.verdict, lower(hex(v.rules_digest)) AS rules_digest,
       (SELECT group_concat(rule, ' ') FROM failures WHERE verdict_id = v.id) AS failed_rules,
       (SELECT group_concat(action || ':' || coalesce(selector, ''), ' ')
        FROM overrides WHERE verdict_id = v.id) AS overrides, r.version
FROM uses u
LEFT JOIN verdicts v ON v.id = u.verdict_id
LEFT JOIN runs r ON r.id = u.run_id
LEFT JOIN repeats p ON p.use_id = u.id;
CREATE VIEW audit_failures AS
SELECT verdict_id, rule, severity, count, waived FROM failures;
CREATE VIEW audit_diagnostics AS
SELECT verdict_id, position, rule, severity, path, message, hint, witness FROM diagnostics;
CREATE VIEW audit_overrides AS
SELECT verdict_id, action, selector FROM overrides;
CREATE VIEW audit_runs AS
SELECT host, strftime('%Y-%m-%dT%H:%M:%SZ', time_us / 1000000, 'unixepoch') AS time, time_us,
       version, lower(hex(rules_digest)) AS rules_digest, site_rules
FROM runs;
CREATE VIEW audit_hosts AS
SELECT host, strftime('%Y-%m-%dT%H:%M:%SZ', time_us / 1000000, 'unixepoch') AS time, time_us,
       version, lower(hex(rules_digest)) AS rules_digest, site_rules
FROM runs WHERE id = (SELECT max(id) FROM runs);
CREATE VIEW audit_rule_files AS
SELECT r.host, lower(hex(f.rules_digest)) AS rules_digest, f.op_type, f.name, f.content
FROM rule_files f LEFT JOIN runs r ON r.id = f.run_id;
CREATE VIEW audit_disagreements AS
SELECT key, host, verdict_id, time, time_us, verdict, failed_rules FROM audit_verdicts WHERE 0;
CREATE VIEW audit_prunings AS
SELECT r.host, strftime('%Y-%m-%dT%H:%M:%SZ', p.time_us / 1000000, 'unixepoch') AS time, p.time_us,
       p.reason, p.uses, p.verdicts, p.oldest_time_us, p.newest_time_us
FROM prunings p LEFT JOIN runs r ON r.id = p.run_id;
CREATE VIEW audit_encodings AS
SELECT id AS verdict_id, key AS key_bytes, verdict, rules_digest AS rules_digest_bytes, result,
       description, description_size, pieces_digest
FROM verdicts;
CREATE VIEW audit_pieces AS
SELECT digest AS pieces_digest, position, data FROM pieces;
COMMIT;
