// Plain values to and from bytes in a stated order.
#pragma once

#include <algorithm>
#include <cstring>

namespace weft {

enum class ByteOrder { big = __ORDER_BIG_ENDIAN__, little = __ORDER_LITTLE_ENDIAN__, host = __BYTE_ORDER__ };

template <size_t size, ByteOrder order> void copyInOrder(void *to, const void *from) {
    const auto *bytes = static_cast<const char *>(from);
    if (order == ByteOrder::host)
        std::memcpy(to, from, size);
    else
        std::reverse_copy(bytes, bytes + size, static_cast<char *>(to));
}

template <ByteOrder order = ByteOrder::big, class Value> void store(void *bytes, const Value &value) {
    copyInOrder<sizeof value, order>(bytes, &value);
}

template <class Value, ByteOrder order = ByteOrder::big> Value load(const void *bytes) {
    Value value;
    copyInOrder<sizeof value, order>(&value, bytes);
    return value;
}

} // namespace weft
