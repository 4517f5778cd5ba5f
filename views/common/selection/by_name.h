#pragma once

#include "engine/base/id.h"

#include <algorithm>
#include <string>

namespace lw {

/// In a table of the Roster, the id of what had this id and this name in a result that may be older. None if it is
/// gone.
template <typename Key, typename Record>
Key id_by_name(const Table<Key, Record>& table, Key id, const std::string& name) {
    if (!id || (id.index < table.size() && table[id].name == name)) {
        return id;
    }
    const auto found = std::ranges::find(table, name, &Record::name);
    return found != table.end() ? Key{static_cast<int32_t>(found - table.begin())} : Key();
}

} // namespace lw
