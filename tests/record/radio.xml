<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects><objectClass><name>HLAobjectRoot</name>
    <objectClass><name>Buoy</name>
      <directedInteraction><name>Ping</name></directedInteraction>
      <attribute><name>Tone</name><dimensions><dimension>Channel</dimension></dimensions></attribute>
    </objectClass>
  </objectClass></objects>
  <interactions><interactionClass><name>HLAinteractionRoot</name>
    <interactionClass><name>Call</name><order>Receive</order>
      <dimensions><dimension>Channel</dimension></dimensions>
      <parameter><name>Words</name></parameter>
    </interactionClass>
    <interactionClass><name>Ping</name><order>Receive</order></interactionClass>
  </interactionClass></interactions>
  <dimensions><dimension><name>Channel</name><upperBound>88</upperBound></dimension></dimensions>
</objectModel>
