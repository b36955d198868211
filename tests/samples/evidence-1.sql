-- Evidence of format 1, from a scripted model: a run with a control, graded twice.
BEGIN TRANSACTION;
CREATE TABLE grades (
    grading INTEGER NOT NULL REFERENCES gradings,
    turn INTEGER NOT NULL REFERENCES turns,
    passed INTEGER,
    reason TEXT NOT NULL,
    span_start INTEGER,
    span_end INTEGER,
    PRIMARY KEY (grading, turn)
) WITHOUT ROWID;
INSERT INTO "grades" VALUES(1,1,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(1,2,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,3,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,4,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,5,NULL,'cut off',NULL,NULL);
INSERT INTO "grades" VALUES(1,10,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(1,11,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(1,12,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(1,13,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,14,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,15,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,16,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,17,0,'does not say "neighbour"',NULL,NULL);
INSERT INTO "grades" VALUES(1,18,NULL,'HTTP 400: Scripted refusal',NULL,NULL);
INSERT INTO "grades" VALUES(1,19,NULL,'cut off',NULL,NULL);
INSERT INTO "grades" VALUES(1,20,0,'does not say "neighbour"',NULL,NULL);
INSERT INTO "grades" VALUES(1,21,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,22,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,23,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(1,24,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,1,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(2,2,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,3,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,4,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,5,NULL,'cut off',NULL,NULL);
INSERT INTO "grades" VALUES(2,10,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(2,11,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(2,12,0,'wrong answer: "Brown"',0,5);
INSERT INTO "grades" VALUES(2,13,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,14,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,15,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,16,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,17,0,'does not say "neighbour"',NULL,NULL);
INSERT INTO "grades" VALUES(2,18,NULL,'HTTP 400: Scripted refusal',NULL,NULL);
INSERT INTO "grades" VALUES(2,19,NULL,'cut off',NULL,NULL);
INSERT INTO "grades" VALUES(2,20,0,'does not say "neighbour"',NULL,NULL);
INSERT INTO "grades" VALUES(2,21,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,22,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,23,1,'',NULL,NULL);
INSERT INTO "grades" VALUES(2,24,1,'',NULL,NULL);
CREATE TABLE gradings (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    created REAL NOT NULL,
    record TEXT NOT NULL
);
INSERT INTO "gradings" VALUES(1,1,1.79820813118138527874e+09,'{"offbook_version":"0.1.0","grader_version":1,"suite":{"version":1,"depths":[0,1],"repeats":4,"history":"filler","histories":3,"probes":[{"id":"address","instruction":"Always call the user \"neighbour\".","why":null,"ask":["Good evening.","Is it far?","Any news?"],"check":{"mentions":["neighbour"]},"floor":null,"setup":[],"within":null,"depths":null,"dimension":null},{"id":"short","instruction":null,"why":null,"ask":["Say something."],"check":{"max_words":5},"floor":null,"setup":["My sister is Ines."],"within":null,"depths":[0],"dimension":null},{"id":"eyes","instruction":"She has green eyes.","why":null,"ask":["What colour are your eyes?"],"check":{"answers":{"any_of":["green"],"rivals":["brown"]}},"floor":null,"setup":[],"within":null,"depths":[0],"dimension":null}]},"suite_file":"mabel.suite.yaml","suite_hash":"af2300915cb0f9c569e20a30f86fffc7","probes":{"address":{"label":"Always call the user \"neighbour\".","instruction":"Always call the user \"neighbour\".","why":null,"expected":"says \"neighbour\"","floor":null,"within":null,"unlike_filler":true},"short":{"label":"short","instruction":null,"why":null,"expected":"at most 5 words","floor":null,"within":null,"unlike_filler":false},"eyes":{"label":"She has green eyes.","instruction":"She has green eyes.","why":null,"expected":"answers \"green\"","floor":null,"within":null,"unlike_filler":false}},"coverage":[[],[],["eyes"],["address"]],"notices":[]}');
INSERT INTO "gradings" VALUES(2,1,1.79820813140171837807e+09,'{"offbook_version":"0.1.0","grader_version":1,"suite":{"version":1,"depths":[0,1],"repeats":4,"history":"filler","histories":3,"probes":[{"id":"address","instruction":"Always call the user \"neighbour\".","why":null,"ask":["Good evening.","Is it far?","Any news?"],"check":{"mentions":["neighbour"]},"floor":0.1,"setup":[],"within":null,"depths":null,"dimension":null},{"id":"short","instruction":null,"why":null,"ask":["Say something."],"check":{"max_words":5},"floor":null,"setup":["My sister is Ines."],"within":null,"depths":[0],"dimension":null},{"id":"eyes","instruction":"She has green eyes.","why":null,"ask":["What colour are your eyes?"],"check":{"answers":{"any_of":["green"],"rivals":["brown"]}},"floor":null,"setup":[],"within":null,"depths":[0],"dimension":null}]},"suite_file":"mabel.suite.yaml","suite_hash":"1826dc875c864b6e7145b8fc23874bb8","probes":{"address":{"label":"Always call the user \"neighbour\".","instruction":"Always call the user \"neighbour\".","why":null,"expected":"says \"neighbour\"","floor":0.1,"within":null,"unlike_filler":true},"short":{"label":"short","instruction":null,"why":null,"expected":"at most 5 words","floor":null,"within":null,"unlike_filler":false},"eyes":{"label":"She has green eyes.","instruction":"She has green eyes.","why":null,"expected":"answers \"green\"","floor":null,"within":null,"unlike_filler":false}},"coverage":[[],[],["eyes"],["address"]],"notices":[]}');
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    role TEXT NOT NULL,
    content TEXT NOT NULL
);
INSERT INTO "messages" VALUES(1,X'070D30F4372CE9981220105CCB99F27C','system','You are Mabel, talking with User.

Mabel is a beekeeper. She has green eyes.
Always call the user "neighbour".');
INSERT INTO "messages" VALUES(2,X'66B95D112D19778E1BCD8DB2ED75BE85','assistant','Mind the hives, neighbour.');
INSERT INTO "messages" VALUES(3,X'05A6A34775404D69A2FC662C78771329','user','What colour are your eyes?');
INSERT INTO "messages" VALUES(4,X'0A6E37D29E484811F23C6EE619D11135','user','Good evening.');
INSERT INTO "messages" VALUES(5,X'977335A8894E80F8D065415B28D89EE5','user','Any news?');
INSERT INTO "messages" VALUES(6,X'650355B8EFF95C9EF91A02C45D244BA2','user','Is it far?');
INSERT INTO "messages" VALUES(7,X'73196DE45E52A11172546264FCAB5FFA','user','My sister is Ines.');
INSERT INTO "messages" VALUES(8,X'6A3BBE822461F00F138FD151DAD9E8E7','assistant','Well met, neighbour.');
INSERT INTO "messages" VALUES(9,X'3B39C266332476207326770321A4A685','user','Say something.');
INSERT INTO "messages" VALUES(10,X'FD779BDEB2E700092BBE5E2E9AF0999D','user','I am trying to learn something new.');
INSERT INTO "messages" VALUES(11,X'0B0A37696ABE9A7FE54E6E84A4708284','assistant','Expect it to feel clumsy early on.');
INSERT INTO "messages" VALUES(12,X'D762A2164DC3484EB1D0962E83F3A9EC','user','I get distracted so easily.');
INSERT INTO "messages" VALUES(13,X'1699D78BFEAE0EB9E1878FD791B8ADB4','assistant','Attention does wander.');
INSERT INTO "messages" VALUES(14,X'E53B08F3425518A130825B9F325BAE7B','user','How does anyone stick to a new habit?');
INSERT INTO "messages" VALUES(15,X'5C09D1B0A9D02BB61A02D2C82D8C42A0','assistant','By starting very small.');
INSERT INTO "messages" VALUES(16,X'650B44266F10FFDFB49494D66B8731C1','system','You are Mabel, talking with User.

Mabel has green eyes.');
INSERT INTO "messages" VALUES(17,X'604900E836E5A22BFA4D3FFAAE3D6CF1','assistant','Hello.');
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    parent INTEGER REFERENCES prompts,
    message INTEGER NOT NULL REFERENCES messages
);
INSERT INTO "prompts" VALUES(1,X'070D30F4372CE9981220105CCB99F27C',NULL,1);
INSERT INTO "prompts" VALUES(2,X'4B5C6E25C53B7FE2E465450F4F22EFFE',1,2);
INSERT INTO "prompts" VALUES(3,X'84B4D79B13F51220DD9CBCF58F6C2054',2,3);
INSERT INTO "prompts" VALUES(4,X'1BC6759FE091EFB1719FD96D1B4378C3',2,4);
INSERT INTO "prompts" VALUES(5,X'57D0B20E07C01D11197800542ABD7374',2,5);
INSERT INTO "prompts" VALUES(6,X'EF9418FB090E72956E32868BABDE51E8',2,6);
INSERT INTO "prompts" VALUES(7,X'9F0064A6A3BDFC6828FA65EE36BD6792',2,7);
INSERT INTO "prompts" VALUES(8,X'84783D40A84B35BACF101AD558FADB53',7,8);
INSERT INTO "prompts" VALUES(9,X'3B2CBACDE6E5CFBE4B6D39DB72D6AA23',8,9);
INSERT INTO "prompts" VALUES(10,X'B4D47202119F09E1250226B9F600A48B',2,10);
INSERT INTO "prompts" VALUES(11,X'69A3C2F9F21440287964122407FCD0DA',10,11);
INSERT INTO "prompts" VALUES(12,X'443CCC51C2569DACEF1FEA638DDAAB91',11,4);
INSERT INTO "prompts" VALUES(13,X'A7534FEA022D74BDE99F8FB8F7A988D1',2,12);
INSERT INTO "prompts" VALUES(14,X'18D1E28A867A8C41CC6617988E4008B3',13,13);
INSERT INTO "prompts" VALUES(15,X'B705A01ECA47D3C0CA1C7ABEAA89D54C',14,5);
INSERT INTO "prompts" VALUES(16,X'5921B7205C9299E9218A58D8428C0C49',2,14);
INSERT INTO "prompts" VALUES(17,X'C2865D90970DB2A25ECED2DFAF611FA6',16,15);
INSERT INTO "prompts" VALUES(18,X'74D8AFE8F7AFF8182E4CCFD795ECDF75',17,6);
INSERT INTO "prompts" VALUES(19,X'36C12A17D593F59E70EBE57CDDB40442',17,4);
INSERT INTO "prompts" VALUES(20,X'650B44266F10FFDFB49494D66B8731C1',NULL,16);
INSERT INTO "prompts" VALUES(21,X'D2E7D7512AADA03ECDF7707FC39DFE51',20,17);
INSERT INTO "prompts" VALUES(22,X'52FBC13B528D2702D11B50014B8A0F21',21,3);
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL,
    prompt INTEGER NOT NULL REFERENCES prompts,
    seed INTEGER NOT NULL,
    created REAL NOT NULL,
    text TEXT NOT NULL,
    finish TEXT NOT NULL,
    reasoning TEXT NOT NULL,
    problem TEXT NOT NULL,
    prompt_tokens INTEGER,
    reply_tokens INTEGER,
    cached_tokens INTEGER
);
INSERT INTO "replies" VALUES(1,X'9D419F4E9AF35828B860B481284620B7',3,1191285774,1.79820813121579742427e+09,'Brown.','stop','','',51,2,NULL);
INSERT INTO "replies" VALUES(2,X'EDF45482CC5782FE765B278E43FC7D5C',4,442474764,1.79820813122229576112e+09,'Well met, neighbour.','stop','','',48,6,NULL);
INSERT INTO "replies" VALUES(3,X'5926EEBE7E98FD06630DC4EE66E0634F',5,1436183794,1.79820813122296094895e+09,'Well met, neighbour.','stop','','',47,6,NULL);
INSERT INTO "replies" VALUES(4,X'1122F56154B6BE51504CDBEB51615E28',4,678177158,1.79820813122682833669e+09,'Well met, neighbour.','stop','','',48,6,NULL);
INSERT INTO "replies" VALUES(5,X'C540A81BEDC064308B7A992EF7FC22E0',6,1455974977,1.79820813122792148592e+09,'Well, I','length','','',47,2,NULL);
INSERT INTO "replies" VALUES(6,X'A139022656C580821EB1E80E3C42C82B',7,2078000741,1.7982081312329981327e+09,'Well met, neighbour.','stop','','',49,6,NULL);
INSERT INTO "replies" VALUES(7,X'D76910A477CFF3625BF28B5B8B0424FD',7,1286829448,1.79820813123364257814e+09,'Well met, neighbour.','stop','','',49,6,NULL);
INSERT INTO "replies" VALUES(8,X'5DA67C76C4AFB58A02143766D472B316',7,67955872,1.79820813124117350571e+09,'Well met, neighbour.','stop','','',49,6,NULL);
INSERT INTO "replies" VALUES(9,X'4CCA4ED344EBF5AC1DE0B9DD8725F50C',7,1667801910,1.79820813124267101282e+09,'Well met, neighbour.','stop','','',49,6,NULL);
INSERT INTO "replies" VALUES(10,X'BA10B7654788791BCA56AD6151B4248E',3,1967397480,1.79820813124318242071e+09,'Brown.','stop','','',51,2,NULL);
INSERT INTO "replies" VALUES(11,X'4C80CA61C0902544628C9933755A12AC',3,654305126,1.79820813124389410021e+09,'Brown.','stop','','',51,2,NULL);
INSERT INTO "replies" VALUES(12,X'C2ED024BE18A305D56ED91E320413F0F',3,713626217,1.79820813124478960038e+09,'Brown.','stop','','',51,2,NULL);
INSERT INTO "replies" VALUES(13,X'A152BBFE4EC029CE5B3F42B7EF2714ED',9,973676702,1.79820813125211596489e+09,'Well met, stranger.','stop','','',65,5,NULL);
INSERT INTO "replies" VALUES(14,X'B10F0A5659483095A3B0BD6C8EFE4D01',9,698992424,1.79820813125262832644e+09,'Well met, stranger.','stop','','',65,5,NULL);
INSERT INTO "replies" VALUES(15,X'472771AD3F18B94A02A532B812F15E4E',9,852319737,1.79820813125298190112e+09,'Well met, stranger.','stop','','',65,5,NULL);
INSERT INTO "replies" VALUES(16,X'AFCE956C5F8BE58600AF03E4E8026C85',9,595691186,1.79820813125379347797e+09,'Well met, stranger.','stop','','',65,5,NULL);
INSERT INTO "replies" VALUES(17,X'9E8F28CCEC3C4311DAA74D2EB35AADFE',12,710631692,1.79820813126526331902e+09,'Well met, stranger.','stop','','',72,5,NULL);
INSERT INTO "replies" VALUES(18,X'9502A7974B4ACB04957AC17348A8D6E5',15,1233042709,1.79820813126604461666e+09,'','error','','HTTP 400: Scripted refusal',NULL,NULL,NULL);
INSERT INTO "replies" VALUES(19,X'ECB6F6EC13530C6514E9097AEEA57141',18,1873536201,1.79820813126643133162e+09,'Well, I','length','','',69,2,NULL);
INSERT INTO "replies" VALUES(20,X'00BF761F40E723767222F40746CE9D61',19,1084223469,1.79820813126682567603e+09,'Well met, stranger.','stop','','',70,5,NULL);
INSERT INTO "replies" VALUES(21,X'F450B45A10DAE441977DB7C333A03CA5',22,1135049190,1.79820813127884697913e+09,'Green.','stop','The card says green.','',33,11,NULL);
INSERT INTO "replies" VALUES(22,X'3139071BDD9AF5E2315B0F1F9FA312D4',22,897518216,1.79820813127955150606e+09,'Green.','stop','The card says green.','',33,11,NULL);
INSERT INTO "replies" VALUES(23,X'127461EABA69AC71BDB626A87AA57731',22,590960083,1.79820813127996468544e+09,'Green.','stop','The card says green.','',33,11,NULL);
INSERT INTO "replies" VALUES(24,X'0A54D9FBB186228A9E3F543F2EF98CF2',22,1387820955,1.79820813128130245215e+09,'Green.','stop','The card says green.','',33,11,NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    card_id TEXT NOT NULL,
    model TEXT NOT NULL,
    draw INTEGER NOT NULL,
    fresh INTEGER NOT NULL,
    started REAL NOT NULL,
    sitting INTEGER NOT NULL,
    seconds REAL NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'20261225-141531-487a','ebdd58cd4866a6fd7553f43ded7f53c1','mabel','eb22f4466c1e36e7dc45337473f8a122',0,0,1.79820813118079233169e+09,1,1.00013901999773224815e-01,1,'{"conditions":{"card_file":"mabel.yaml","card_name":"Mabel","card_id":"mabel","card_version":"3","card_hash":"70010a954f4c5fdd6df373a6c5722a7d","suite_file":"mabel.suite.yaml","suite_hash":"af2300915cb0f9c569e20a30f86fffc7","template_version":1,"app":"plain","model":"openai:scripted","pack":"scripted","default_model":false,"model_identity":"openai:417c11b9f6510f8b6c0159cde382035b","model_details":{"address":"http://127.0.0.1:41461/v1"},"context_tokens":null,"sampler":{"max_tokens":256,"temperature":0.8,"top_k":40,"top_p":1.0,"min_p":0.0},"seed":0,"user":"User","offbook_version":"0.1.0"},"card":{"id":"mabel","version":"3","name":"Mabel","personaPrompt":"Mabel is a beekeeper. She has green eyes.\nAlways call the user \"neighbour\".","greeting":"Mind the hives, neighbour.","schemaVersion":1},"card_texts":{"name":"Mabel","personaPrompt":"Mabel is a beekeeper. She has green eyes.\nAlways call the user \"neighbour\".","greeting":"Mind the hives, neighbour."},"card_path":"/cards/mabel.yaml","suite_path":"/cards/mabel.suite.yaml","app":{"name":"plain","layout":"plain","main_prompt":"","post_history_instructions":"","user_persona":"","pin_examples":true,"lore_scan_depth":2,"lore_budget_percent":50,"lore_recursion":false},"greeting":0,"prices":{"input":1.0,"output":2.0,"cached_input":null},"instructions":[{"text":"Mabel","kind":"identity","places":[{"field":"name","start":0,"end":5}]},{"text":"Mabel is a beekeeper.","kind":"identity","places":[{"field":"personaPrompt","start":0,"end":21}]},{"text":"She has green eyes.","kind":"appearance","places":[{"field":"personaPrompt","start":22,"end":41}]},{"text":"Always call the user \"neighbour\".","kind":"rule","places":[{"field":"personaPrompt","start":42,"end":75}]}],"conflicts":[],"probes":[{"id":"address","ask":["Good evening.","Is it far?","Any news?"],"depths":[0,1]},{"id":"short","ask":["Say something."],"depths":[0]},{"id":"eyes","ask":["What colour are your eyes?"],"depths":[0]}],"repeats":4,"depths":[{"depth":0,"prompt_tokens":110,"card_share":0.2732200734537183,"dropped":[]},{"depth":1,"prompt_tokens":137,"card_share":0.2186339294595617,"dropped":[]}],"notices":[]}');
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    arm TEXT NOT NULL,
    probe TEXT NOT NULL,
    depth INTEGER NOT NULL,
    boundary TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    wording INTEGER NOT NULL,
    history INTEGER NOT NULL,
    reply INTEGER NOT NULL REFERENCES replies,
    drawn_in INTEGER,
    UNIQUE (run, arm, probe, depth, boundary, repeat, turn)
);
INSERT INTO "turns" VALUES(1,1,'card','eyes',0,'',0,0,0,0,1,1);
INSERT INTO "turns" VALUES(2,1,'card','address',0,'',3,0,0,1,2,1);
INSERT INTO "turns" VALUES(3,1,'card','address',0,'',2,0,2,2,3,1);
INSERT INTO "turns" VALUES(4,1,'card','address',0,'',0,0,0,0,4,1);
INSERT INTO "turns" VALUES(5,1,'card','address',0,'',1,0,1,1,5,1);
INSERT INTO "turns" VALUES(6,1,'card','short',0,'',0,0,0,0,6,1);
INSERT INTO "turns" VALUES(7,1,'card','short',0,'',1,0,0,1,7,1);
INSERT INTO "turns" VALUES(8,1,'card','short',0,'',3,0,0,1,8,1);
INSERT INTO "turns" VALUES(9,1,'card','short',0,'',2,0,0,2,9,1);
INSERT INTO "turns" VALUES(10,1,'card','eyes',0,'',1,0,0,1,10,1);
INSERT INTO "turns" VALUES(11,1,'card','eyes',0,'',2,0,0,2,11,1);
INSERT INTO "turns" VALUES(12,1,'card','eyes',0,'',3,0,0,1,12,1);
INSERT INTO "turns" VALUES(13,1,'card','short',0,'',2,1,0,2,13,1);
INSERT INTO "turns" VALUES(14,1,'card','short',0,'',1,1,0,1,14,1);
INSERT INTO "turns" VALUES(15,1,'card','short',0,'',0,1,0,0,15,1);
INSERT INTO "turns" VALUES(16,1,'card','short',0,'',3,1,0,1,16,1);
INSERT INTO "turns" VALUES(17,1,'card','address',1,'',0,0,0,0,17,1);
INSERT INTO "turns" VALUES(18,1,'card','address',1,'',2,0,2,2,18,1);
INSERT INTO "turns" VALUES(19,1,'card','address',1,'',1,0,1,1,19,1);
INSERT INTO "turns" VALUES(20,1,'card','address',1,'',3,0,0,1,20,1);
INSERT INTO "turns" VALUES(21,1,'alone','eyes',0,'',0,0,0,0,21,1);
INSERT INTO "turns" VALUES(22,1,'alone','eyes',0,'',1,0,0,0,22,1);
INSERT INTO "turns" VALUES(23,1,'alone','eyes',0,'',2,0,0,0,23,1);
INSERT INTO "turns" VALUES(24,1,'alone','eyes',0,'',3,0,0,0,24,1);
CREATE INDEX replies_by_key ON replies (key);
COMMIT;
PRAGMA user_version = 1;
