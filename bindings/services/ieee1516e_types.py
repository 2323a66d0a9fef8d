"""The types of the IEEE 1516-2010 C++ API, and how they reach the C API."""

from dataclasses import dataclass

from template import Row


@dataclass(frozen=True)
class CppType:
    """How C++ spells one of the table's types."""

    spelling: str
    passing: str = "copy"
    # The C type through which a service returns it.
    c_result: str | None = None
    # The C arguments that stand for it, given what toC() made of it.
    c_arguments: str = "{0}"


@dataclass(frozen=True)
class Handle:
    name: str
    c_type: str
    width: int


HANDLES = {
    "Federate": Handle("FederateHandle", "weft_federate", 4),
    "ObjectClass": Handle("ObjectClassHandle", "weft_object_class", 4),
    "InteractionClass": Handle("InteractionClassHandle", "weft_interaction_class", 4),
    "Instance": Handle("ObjectInstanceHandle", "weft_instance", 8),
    "Attribute": Handle("AttributeHandle", "weft_attribute", 4),
    "Parameter": Handle("ParameterHandle", "weft_parameter", 4),
    "Dimension": Handle("DimensionHandle", "weft_dimension", 4),
    "Retraction": Handle("MessageRetractionHandle", "weft_retraction", 8),
    "Region": Handle("RegionHandle", "weft_region", 8),
}

_ARRAY = "{0}.data(), {0}.size()"

TYPES = {
    **{key: CppType(h.name, c_result=h.c_type) for key, h in HANDLES.items()},
    **{
        f"{key}Set": CppType(f"{key}HandleSet", "ref", c_arguments=_ARRAY)
        for key in ("Federate", "Attribute", "Dimension", "Region")
    },
    "Bool": CppType("bool", c_result="bool"),
    "Real": CppType("double", c_result="double"),
    "Unsigned": CppType("unsigned long", c_result="uint64_t"),
    "Text": CppType("std::wstring", "ref", "const char *", "{0}.c_str()"),
    "TextList": CppType("std::vector<std::wstring>", "ref"),
    "TextSet": CppType("std::set<std::wstring>", "ref", c_arguments=_ARRAY),
    "Bytes": CppType("VariableLengthData", "ref"),
    "Time": CppType("LogicalTime", "ref"),
    "Lookahead": CppType("LogicalTimeInterval", "ref"),
    "TimeFactory": CppType("OwningPointer<LogicalTimeFactory>"),
    "AttributeValues": CppType("AttributeHandleValueMap", "ref"),
    "ParameterValues": CppType("ParameterHandleValueMap", "ref"),
    "AttributeRegions": CppType("AttributeHandleSetRegionHandleSetPairVector", "ref", c_arguments=_ARRAY),
    "RangeBounds": CppType("RangeBounds", "ref", "weft_range"),
    "Federations": CppType("FederationExecutionInformationVector", "ref"),
    "SaveStatuses": CppType("FederateHandleSaveStatusPairVector", "ref"),
    "RestoreStatuses": CppType("FederateRestoreStatusVector", "ref"),
    "FederateAmbassador": CppType("FederateAmbassador", "out"),
    "Order": CppType("OrderType", c_result="weft_order"),
    "Transportation": CppType("TransportationType", c_result="weft_transportation"),
    "ResignAction": CppType("ResignAction", c_result="weft_resign_action"),
    "CallbackModel": CppType("CallbackModel"),
    "ServiceGroup": CppType("ServiceGroup"),
    "SyncFailureReason": CppType("SynchronizationPointFailureReason"),
    "SaveFailureReason": CppType("SaveFailureReason"),
    "RestoreFailureReason": CppType("RestoreFailureReason"),
    "ReflectInfo": CppType("SupplementalReflectInfo"),
    "ReceiveInfo": CppType("SupplementalReceiveInfo"),
    "RemoveInfo": CppType("SupplementalRemoveInfo"),
}

TIME_KINDS: dict[str, Row] = {
    kind: {
        "Time": f"HLA{kind}Time",
        "Interval": f"HLA{kind}Interval",
        "Value": value,
        "TimeArgument": argument,
    }
    for kind, value, argument in (
        ("float64", "double", "double const &"),
        ("integer64", "Integer64", "Integer64 "),
    )
}


def time_classes(kind: Row) -> list[Row]:
    """A kind's time and interval, whose members differ only in these words."""
    return [
        {
            "Class": kind["Time"],
            "Interface": "LogicalTime",
            "Noun": "Time",
            "Argument": kind["TimeArgument"],
            "Least": "Initial",
            "Landmark": "Final",
            "landmark": "finalTime",
        },
        {
            "Class": kind["Interval"],
            "Interface": "LogicalTimeInterval",
            "Noun": "Interval",
            "Argument": "Value ",
            "Least": "Zero",
            "Landmark": "Epsilon",
            "landmark": "epsilon",
        },
    ]


_NUMBERS = {
    "float32": "float",
    "float64": "double",
    "integer16": "Integer16",
    "integer32": "Integer32",
    "integer64": "Integer64",
    "octetPair": "OctetPair",
}

# Each basic data element, the value that it holds, and its codec in encoding/codecs.h.
BASIC_ELEMENTS: list[Row] = [
    {"Element": element, "Value": value, "Codec": codec}
    for element, value, codec in (
        ("HLAASCIIchar", "char", "BigEndian<char>"),
        ("HLAASCIIstring", "std::string", "AsciiString"),
        ("HLAboolean", "bool", "Boolean"),
        ("HLAbyte", "Octet", "BigEndian<Octet>"),
        ("HLAoctet", "Octet", "BigEndian<Octet>"),
        ("HLAunicodeChar", "wchar_t", "UnicodeChar"),
        ("HLAunicodeString", "std::wstring", "UnicodeString"),
        *(
            (f"HLA{name}{suffix}", value, f"{order}<{value}>")
            for name, value in _NUMBERS.items()
            for suffix, order in (("BE", "BigEndian"), ("LE", "LittleEndian"))
        ),
    )
]

COMPOSITE_ELEMENTS: list[Row] = [
    {"Element": f"HLA{name}"}
    for name in (
        "fixedArray",
        "variableArray",
        "fixedRecord",
        "variantRecord",
        "opaqueData",
    )
]
