#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/device/kernel_code.h"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace lw {

using Json = nlohmann::ordered_json;

/// A number, a bool, or for a float that is neither finite the text `nan`, `inf` or `-inf`.
Json json_of(Scalar value);

/// The same text as `dump` would give, but for its layout: what is short, and each expression, takes one line.
std::string laid_out(const Json& json);

/// Writes expressions as docs/export-spirv.md has them, and gives each variable and buffer a name of its own.
class JsonValues {
public:
    explicit JsonValues(const Ir& ir) : ir_(ir) {}

    /// The first to ask for a name gets it as it is.
    const std::string& name_of(VarId var);
    const std::string& name_of(BufferId buffer, std::string_view wish = {});
    /// In the order in which they were named.
    const std::vector<BufferId>& buffers() const { return buffer_order_; }

    Json of(Expr e);
    Json of(std::span<const Expr> list);
    Json of(const HostValue& value);
    /// The long ones, which the others only refer to.
    const Json& shared() const { return shared_; }

private:
    struct Written {
        Json json;
        int nodes = 1;
    };

    const Written& written(Expr e);
    Written write(Expr e);

    const Ir& ir_;
    std::map<VarId, std::string> variables_;
    std::map<BufferId, std::string> buffers_;
    std::vector<BufferId> buffer_order_;
    std::set<std::string> taken_by_variables_;
    std::set<std::string> taken_by_buffers_;
    std::unordered_map<Expr, Written> known_;
    Json shared_ = Json::array();
};

} // namespace lw
