#pragma once

#include "engine/backend/source/operations.h"
#include "engine/runtime/device/kernel_code.h"

namespace lw::source {

/// An int32 as a constant, a part that the host knows, and multiples of values that only a thread knows.
struct Index {
    int64_t constant = 0;
    HostValue host;
    std::map<Value, int64_t> terms;

    void add(const Index& other, int64_t factor);
    bool has_host() const { return !host.products.empty() || !host.reversals.empty(); }
    bool is_constant() const { return terms.empty() && !has_host(); }
};

/// Of an expression that the host knows, as one factor.
Index host_index(Expr e);
/// Neither may have terms or reversals.
Index host_product(const Index& a, const Index& b);
/// Of an Index without terms.
HostValue to_host_value(const Index& index);
/// A comment, in the words of the lowered code.
std::string remark_on(const HostValue& value);

/// Writes Indices with few operations and few arguments, and with the names that the user's lets gave to parts of them.
class Indices {
public:
    struct Argument {
        Value symbol;
        HostValue value;
    };

    Indices(Draft& draft, Operations& operations) : draft_(draft), operations_(operations) {}

    /// The symbol for a value that the host passes.
    Value argument(const HostValue& value, std::string_view name);
    const std::vector<Argument>& arguments() const { return arguments_; }

    Index of(Value value) const;
    /// Gives it a name, unless it is a mere offset from something that has one.
    void name(const Index& index, std::string_view name);
    /// The same value, with named values in place of their terms.
    Index abbreviated(Index index) const;
    /// `purpose` names the argument, if it takes a new one.
    Value total(const Index& index, std::string_view purpose);
    /// sum + coefficient * term. An absent sum is zero.
    Value plus(Value sum, Value term, int64_t coefficient);
    Value plus(Value sum, int64_t constant);

private:
    Draft& draft_;
    Operations& operations_;
    std::vector<Argument> arguments_;
    std::vector<std::pair<Index, Value>> named_;
};

} // namespace lw::source
