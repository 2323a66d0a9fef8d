<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Meadow</name>
    <type>FOM</type>
    <version>1.0</version>
    <description>What lives in a meadow, for Weft's examples.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Population</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>Size</name>
          <dataType>Headcount</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <simpleDataTypes>
      <simpleData>
        <name>Headcount</name>
        <representation>HLAfloat64LE</representation>
        <semantics>Individuals. Little-endian, so on x86-64 and ARM it is a plain C double.</semantics>
      </simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
