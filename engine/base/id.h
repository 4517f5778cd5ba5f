#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>

namespace lw {

/// An index into one kind of table. The default value names nothing and is false.
template <typename Tag>
struct Id {
    int32_t index = -1;

    explicit operator bool() const { return index >= 0; }
    auto operator<=>(const Id&) const = default;
};

/// Records addressed by a typed id. A reference to a record stays valid as the table grows.
template <typename Key, typename Record>
class Table {
public:
    Key add(Record record) {
        records_.push_back(std::move(record));
        return Key{size() - 1};
    }
    Record& operator[](Key id) { return records_[id.index]; }
    const Record& operator[](Key id) const { return records_[id.index]; }
    int32_t size() const { return static_cast<int32_t>(records_.size()); }
    bool empty() const { return records_.empty(); }
    auto begin() const { return records_.begin(); }
    auto end() const { return records_.end(); }

private:
    std::deque<Record> records_;
};

using FileId = Id<struct FileTag>;
using OriginId = Id<struct OriginTag>;
using ExprId = Id<struct ExprTag>;
using StmtId = Id<struct StmtTag>;
using VarId = Id<struct VarTag>;
using BufferId = Id<struct BufferTag>;
using FuncId = Id<struct FuncTag>;
/// One definition of a Func: the pure one or an update.
using StageId = Id<struct StageTag>;
using DirectiveId = Id<struct DirectiveTag>;
/// A node of the loop tree.
using PlaceId = Id<struct PlaceTag>;

} // namespace lw

template <typename Tag>
struct std::hash<lw::Id<Tag>> {
    size_t operator()(lw::Id<Tag> id) const { return static_cast<size_t>(id.index); }
};
