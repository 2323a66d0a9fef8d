<?xml version="1.0" encoding="UTF-8"?>
<!-- Extends harbour.xml through scaffolding, and makes the name Tanker ambiguous. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>Ferries</name><type>FOM</type><version>1</version></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Ship</name>
        <objectClass>
          <name>Ferry</name>
          <attribute>
            <name>Seats</name><dataType>HLAopaqueData</dataType>
            <transportation>HLAreliable</transportation><order>TimeStamp</order>
          </attribute>
        </objectClass>
      </objectClass>
      <objectClass>
        <name>Lorry</name>
        <objectClass>
          <name>Tanker</name>
          <attribute>
            <name>Fuel</name><dataType>HLAopaqueData</dataType>
            <transportation>HLAreliable</transportation><order>TimeStamp</order>
          </attribute>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>
  <interactions/>
</objectModel>
