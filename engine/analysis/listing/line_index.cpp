#include "engine/analysis/listing/line_index.h"

#include "engine/ir/ir.h"

namespace lw {

LineIndex::LineIndex(const Listing& listing, const Ir& ir, StmtId program) : ir_(ir) {
    for (int line = 0; line < std::ssize(listing.lines); line++) {
        const auto [stmt, part] = listing.lines[line].anchor;
        if (part) {
            claim(stmt, part, line);
        } else if (stmt) {
            statements_.emplace(stmt, line);
        }
    }
    add_unlisted(program, listing.lines.empty() ? -1 : 0);
}

// A part comes after those that it uses, so theirs are taken already.
void LineIndex::claim(StmtId stmt, ExprId node, int line) {
    if (parts_.emplace(std::pair(stmt, node), line).second) {
        for (const Expr operand : ir_[node]->args) {
            claim(stmt, operand->id, line);
        }
    }
}

void LineIndex::add_unlisted(StmtId stmt, int outer_line) {
    const int line = statements_.emplace(stmt, outer_line).first->second;
    for (const StmtId child : children(ir_[stmt])) {
        add_unlisted(child, line);
    }
}

int LineIndex::line_of(StmtId stmt, ExprId expr) const {
    for (; stmt; stmt = ir_[stmt].site.replaces) {
        if (const auto part = parts_.find({stmt, expr}); part != parts_.end()) {
            return part->second;
        }
        if (const auto own = statements_.find(stmt); own != statements_.end()) {
            return own->second;
        }
    }
    return -1;
}

void tie_to_lowered(Listing& code, const Listing& lowered, const Ir& ir, StmtId program) {
    const LineIndex index(lowered, ir, program);
    for (Listing::Line& line : code.lines) {
        const int found = index.line_of(line.stmt, line.anchor.part);
        line.anchor = found >= 0 ? lowered.lines[found].anchor : Listing::Anchor();
        // The lowered code counts a specialization as its definition.
        if (line.anchor.stmt && ir[line.anchor.stmt].site.stage == line.stage) {
            line.stage = lowered.lines[found].stage;
        }
    }
}

} // namespace lw
