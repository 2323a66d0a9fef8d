<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <objects><objectClass><name>HLAobjectRoot</name>
    <objectClass><name>Ship</name>
      <objectClass><name>Ferry</name>
        <attribute><name>Cars</name><dataType>HLAinteger16BE</dataType></attribute>
      </objectClass>
    </objectClass>
  </objectClass></objects>
</objectModel>
