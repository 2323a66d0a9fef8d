<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds a class, but contradicts harbour.xml on another. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>Conflict</name><type>FOM</type><version>1</version></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Raft</name>
        <attribute>
          <name>Logs</name><dataType>HLAopaqueData</dataType>
          <transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Buoy</name>
        <attribute>
          <name>Bell</name><dataType>HLAopaqueData</dataType>
          <transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
