<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>Harbour</name><type>FOM</type><version>1</version></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Ship</name>
        <attribute>
          <name>Position</name><dataType>HLAopaqueData</dataType>
          <dimensions><dimension>Berth</dimension></dimensions>
          <transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>Cargo</name><dataType>HLAopaqueData</dataType>
          <transportation>HLAreliable</transportation><order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Hail</name>
        <dimensions><dimension>Berth</dimension></dimensions>
        <transportation>HLAreliable</transportation><order>TimeStamp</order>
        <parameter><name>Words</name><dataType>HLAopaqueData</dataType></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dimensions>
    <dimension>
      <name>Berth</name><dataType>HLAinteger32BE</dataType><upperBound>12</upperBound>
      <normalization>linear</normalization><value>Excluded</value>
    </dimension>
  </dimensions>
  <switches>
    <objectClassRelevanceAdvisory isEnabled="false"/>
    <interactionRelevanceAdvisory isEnabled="false"/>
  </switches>
  <updateRates>
    <updateRate><name>Slow</name><rate>2.5</rate></updateRate>
  </updateRates>
</objectModel>
