#include "engine/analysis/listing/heat.h"

#include "engine/analysis/listing/line_index.h"
#include "engine/analysis/profile.h"
#include "engine/ir/ir.h"
#include "engine/runtime/samples.h"

#include <algorithm>

namespace lw {
namespace {

using InstanceAnd = std::pair<int32_t, int32_t>;

/// The lines of LLVM or assembly by their addresses.
class AddressIndex {
public:
    explicit AddressIndex(const Listing& listing) : listing_(listing) {
        for (int line = 0; line < std::ssize(listing.lines); line++) {
            const Listing::Address& address = listing.lines[line].address;
            headings_.emplace(address.instance, line);
            last_of_instruction_[{address.instance, address.instruction}] = line;
            if (address.position >= 0) {
                by_position_[{address.instance, address.position}] = line;
            }
        }
    }

    int line_of(const Samples::Spot& spot) const {
        // The listing is compiled apart from the code that ran, so a position counts only where the two agree on what
        // it is. What comes before the first instruction of the unit has none.
        if (const auto exact = by_position_.find({spot.instance, spot.position}); exact != by_position_.end()) {
            if (std::max(listing_.lines[exact->second].address.instruction, 0) == spot.instruction) {
                return exact->second;
            }
        }
        if (const auto last = last_of_instruction_.find({spot.instance, spot.instruction});
            last != last_of_instruction_.end()) {
            return last->second;
        }
        const auto heading = headings_.find(spot.instance);
        return heading != headings_.end() ? heading->second : -1;
    }

private:
    const Listing& listing_;
    std::map<int32_t, int> headings_;
    std::map<InstanceAnd, int> last_of_instruction_;
    std::map<InstanceAnd, int> by_position_;
};

/// For a statement that a later pass made from nothing: the last line of its place, or of the nearest round it.
int line_at_place(const Listing& listing, PlaceId place) {
    const auto found = std::find_if(listing.lines.rbegin(), listing.lines.rend(),
                                    [&](const Listing::Line& line) { return line.stmt && line.place == place; });
    return std::max(static_cast<int>(listing.lines.rend() - found) - 1, 0);
}

} // namespace

Heat heat_of_statements(const Listing& listing, const Ir& ir, StmtId program, const Profile& profile,
                        const Samples& samples) {
    Heat heat(listing.lines.size());
    const LineIndex index(listing, ir, program);
    const auto add = [&](StmtId stmt, ExprId expr, double share) {
        const int line = index.line_of(stmt, expr);
        heat[line >= 0 ? line : line_at_place(listing, ir[stmt].site.place)] += share;
    };
    for (const auto& [stmt, ms] : profile.statements) {
        const auto counts = std::ranges::equal_range(samples.counts, stmt, {}, &Samples::Count::stmt);
        double total = 0;
        for (const Samples::Count& count : counts) {
            total += static_cast<double>(count.count);
        }
        for (const Samples::Count& count : counts) {
            add(stmt, count.expr, profile.share(ms) * static_cast<double>(count.count) / total);
        }
        // A device times its own work.
        if (counts.empty()) {
            add(stmt, {}, profile.share(ms));
        }
    }
    return heat;
}

Heat heat_of_instructions(const Listing& listing, const Samples& samples) {
    Heat heat(listing.lines.size());
    const AddressIndex index(listing);
    for (const Samples::Spot& spot : samples.spots) {
        if (const int line = index.line_of(spot); line >= 0) {
            heat[line] += static_cast<double>(spot.count) / static_cast<double>(samples.total);
        }
    }
    return heat;
}

std::vector<int> hot_loops(const Listing& listing, const Heat& heat) {
    Heat own(heat.size());
    std::vector<int> open;
    std::vector<int> loops;
    for (int line = 0; line < std::ssize(heat); line++) {
        while (!open.empty() && listing.lines[open.back()].depth >= listing.lines[line].depth) {
            open.pop_back();
        }
        if (listing.lines[line].kind == Listing::Kind::Loop) {
            open.push_back(line);
            loops.push_back(line);
        }
        if (!open.empty()) {
            own[open.back()] += heat[line];
        }
    }
    std::erase_if(loops, [&](int line) { return own[line] == 0; });
    std::ranges::stable_sort(loops, std::greater(), [&](int line) { return own[line]; });
    return loops;
}

} // namespace lw
