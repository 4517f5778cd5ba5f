#pragma once

#include "engine/base/listing.h"

#include <map>
#include <unordered_map>

namespace lw {

class Ir;

/// Finds the line of the lowered code that does some work.
class LineIndex {
public:
    /// `listing` is that of `program`.
    LineIndex(const Listing& listing, const Ir& ir, StmtId program);

    /// The line that names the part of the statement with this node in it, else the statement's own, else that of the
    /// nearest statement round it that is listed. The statement may be one of a later pass. Gives -1 if none fits.
    int line_of(StmtId stmt, ExprId expr = {}) const;

private:
    void claim(StmtId stmt, ExprId node, int line);
    void add_unlisted(StmtId stmt, int outer_line);

    const Ir& ir_;
    std::unordered_map<StmtId, int> statements_;
    std::map<std::pair<StmtId, ExprId>, int> parts_;
};

/// Gives each line of generated code the anchor of the line of `lowered` that it was made from.
void tie_to_lowered(Listing& code, const Listing& lowered, const Ir& ir, StmtId program);

} // namespace lw
