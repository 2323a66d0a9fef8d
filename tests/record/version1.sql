-- A recording of format version 1. Every later Weft must open it, so it never changes.
PRAGMA application_id = 1466263156;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE recording (federation TEXT NOT NULL, time_kind TEXT NOT NULL, started TEXT NOT NULL,
  ended TEXT, weft_version TEXT NOT NULL);
CREATE TABLE modules (id INTEGER PRIMARY KEY, name TEXT NOT NULL, is_mim INTEGER NOT NULL,
  source BLOB NOT NULL);
CREATE TABLE classes (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL);
CREATE TABLE members (id INTEGER PRIMARY KEY, class INTEGER NOT NULL REFERENCES classes,
  name TEXT NOT NULL, datatype TEXT);
CREATE TABLE federates (id INTEGER PRIMARY KEY, name TEXT NOT NULL, type TEXT);
CREATE TABLE instances (id INTEGER PRIMARY KEY, name TEXT NOT NULL,
  class INTEGER NOT NULL REFERENCES classes);
CREATE TABLE events (id INTEGER PRIMARY KEY, wall_ns INTEGER NOT NULL, kind TEXT NOT NULL,
  sender INTEGER REFERENCES federates, class INTEGER REFERENCES classes,
  instance INTEGER REFERENCES instances, time, sent_order TEXT, transportation TEXT, tag BLOB,
  retraction INTEGER, label TEXT);
CREATE TABLE event_values (event INTEGER REFERENCES events, position INTEGER,
  member INTEGER NOT NULL REFERENCES members, value BLOB NOT NULL,
  PRIMARY KEY (event, position)) WITHOUT ROWID;
CREATE TABLE retracted (retraction INTEGER PRIMARY KEY);
CREATE VIEW history AS SELECT e.id AS event, wall_ns / 1e9 AS wall, time, e.kind, f.name AS sender,
  c.name AS class, i.name AS instance, m.name AS member, value, sent_order, transportation, tag, label,
  e.kind <> 'retract' AND r.retraction IS NOT NULL AS retracted
  FROM events e LEFT JOIN federates f ON f.id = e.sender LEFT JOIN classes c ON c.id = e.class
  LEFT JOIN instances i ON i.id = e.instance LEFT JOIN retracted r ON r.retraction = e.retraction
  LEFT JOIN event_values v ON v.event = e.id LEFT JOIN members m ON m.id = v.member;

INSERT INTO recording VALUES ('Sea', 'HLAfloat64Time', '2027-01-01T06:00:00.000Z', '2027-01-01T06:00:13.000Z', '0.1.0');
INSERT INTO modules VALUES (1, 'fleet.xml', 0, CAST('<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <objects><objectClass><name>HLAobjectRoot</name>
    <attribute><name>HLAprivilegeToDeleteObject</name><order>TimeStamp</order></attribute>
    <objectClass><name>Ship</name>
      <attribute><name>Cargo</name><dataType>HLAinteger64BE</dataType><order>TimeStamp</order></attribute>
      <attribute><name>Fix</name><dataType>Fix</dataType><order>TimeStamp</order></attribute>
      <attribute><name>Flag</name><dataType>HLAunicodeString</dataType><order>Receive</order></attribute>
      <attribute><name>Log</name></attribute>
      <objectClass><name>Tug</name>
        <attribute><name>Pull</name><dataType>HLAfloat32LE</dataType></attribute>
      </objectClass>
    </objectClass>
  </objectClass></objects>
  <interactions><interactionClass><name>HLAinteractionRoot</name>
    <interactionClass><name>Hail</name><order>TimeStamp</order>
      <parameter><name>Words</name><dataType>HLAASCIIstring</dataType></parameter>
    </interactionClass>
  </interactionClass></interactions>
  <dataTypes>
    <arrayDataTypes><arrayData><name>Point</name><dataType>HLAfloat64BE</dataType>
      <cardinality>2</cardinality><encoding>HLAfixedArray</encoding></arrayData></arrayDataTypes>
    <fixedRecordDataTypes><fixedRecordData><name>Fix</name><encoding>HLAfixedRecord</encoding>
      <field><name>Sure</name><dataType>HLAboolean</dataType></field>
      <field><name>At</name><dataType>Point</dataType></field>
    </fixedRecordData></fixedRecordDataTypes>
  </dataTypes>
</objectModel>
' AS BLOB));
INSERT INTO classes VALUES (9, 'object', 'HLAobjectRoot.Ship'), (11, 'object', 'HLAobjectRoot.Ship.Tug'),
  (170, 'interaction', 'HLAinteractionRoot.Hail');
INSERT INTO members VALUES (101, 9, 'Cargo', 'HLAinteger64BE'), (103, 9, 'Fix', 'Fix'),
  (105, 9, 'Flag', 'HLAunicodeString'), (107, 9, 'Log', NULL), (109, 11, 'Pull', 'HLAfloat32LE'),
  (200, 170, 'Words', 'HLAASCIIstring');
INSERT INTO federates VALUES (1, 'alice', 'puppet'), (2, 'bob', 'puppet');
INSERT INTO instances VALUES (4294967297, 'Argo', 9), (8589934593, 'Theo', 11);
INSERT INTO events VALUES
  (1, 1000000000, 'discover', 1, 9, 4294967297, NULL, NULL, NULL, NULL, NULL, NULL),
  (2, 2000000000, 'discover', 2, 11, 8589934593, NULL, NULL, NULL, NULL, NULL, NULL),
  (3, 3000000000, 'update', 1, 9, 4294967297, 1.0, 'timestamp', 'reliable', x'6869', 11, NULL),
  (4, 4000000000, 'update', 1, 9, 4294967297, 3.0, 'timestamp', 'reliable', NULL, 12, NULL),
  (5, 5000000000, 'update', 2, 11, 8589934593, 2.0, 'receive', 'reliable', NULL, NULL, NULL),
  (6, 6000000000, 'update', 1, 9, 4294967297, NULL, 'receive', 'reliable', NULL, NULL, NULL),
  (7, 7000000000, 'interaction', 1, 170, NULL, 9.0, 'timestamp', 'reliable', NULL, 13, NULL),
  (8, 8000000000, 'retract', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 13, NULL),
  (9, 9000000000, 'update', 1, 9, 4294967297, 4.0, 'timestamp', 'reliable', NULL, 14, NULL),
  (10, 9500000000, 'update', 1, 9, 4294967297, 2.0, 'timestamp', 'reliable', NULL, 15, NULL),
  (11, 10000000000, 'remove', 2, 11, 8589934593, 5.0, 'timestamp', 'reliable', x'00', 21, NULL),
  (12, 11000000000, 'announce', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'end'),
  (13, 12000000000, 'remove', 1, 9, 4294967297, NULL, 'receive', 'reliable', NULL, NULL, NULL);
INSERT INTO event_values VALUES
  (3, 0, 101, x'000000000000000a'), (3, 1, 103, x'00000001000000003fb999999999999ac004000000000000'),
  (4, 0, 101, x'000000000000001e'), (5, 0, 109, x'cdcccc3d'),
  (6, 0, 105, x'00000004003d0031002b0031'), (6, 1, 107, x'cafe'), (7, 0, 200, x'000000046f6f7073'),
  (9, 0, 101, x'001fffffffffffff'), (10, 0, 101, x'0000000000000014');
INSERT INTO retracted VALUES (13);
COMMIT;
