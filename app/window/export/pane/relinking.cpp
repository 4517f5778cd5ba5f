#include "app/window/export/pane/relinking.h"

#include "engine/analysis/listing/line_index.h"
#include "engine/analysis/marks.h"
#include "engine/live/fingerprint.h"
#include "engine/live/program.h"
#include "engine/live/results.h"

#include <algorithm>

namespace lw {
namespace {

/// From the ids of the export to those of the window. What has no counterpart becomes none.
class Counterparts {
public:
    Counterparts(const Program& exported, const LoweredResult& version) {
        for (const SourceFile& file : exported.front.sources) {
            files_.add(counterpart_of(file, FileId{files_.size()}, *version.sources));
        }
        const Pipeline& theirs = exported.pipeline();
        const Pipeline& ours = *version.pipeline;
        std::map<std::string, StageId> by_name;
        for (StageId stage{0}; stage.index < ours.stages.size(); stage.index++) {
            by_name.emplace(ours.name_of(stage), definition_of(ours, stage));
        }
        for (StageId stage{0}; stage.index < theirs.stages.size(); stage.index++) {
            const StageId own = definition_of(theirs, stage);
            const auto found = by_name.find(theirs.name_of(own));
            const bool is_same = found != by_name.end() && of(theirs.ir->span(theirs.stages[own].origin)) ==
                                                               ours.ir->span(ours.stages[found->second].origin);
            stages_.add(is_same ? found->second : StageId());
        }
    }

    Span of(Span span) const {
        return span && files_[span.file] ? Span{files_[span.file], span.begin, span.end} : Span();
    }
    StageId of(StageId stage) const { return stage ? stages_[stage] : stage; }

private:
    static FileId counterpart_of(const SourceFile& file, FileId id, const Sources& sources) {
        const auto is_same = [&](const SourceFile& other) {
            return other.path() == file.path() && other.text() == file.text();
        };
        if (id.index < sources.size() && is_same(sources[id])) {
            return id;
        }
        const auto found = std::ranges::find_if(sources, is_same);
        return found == sources.end() ? FileId() : FileId{static_cast<int32_t>(found - sources.begin())};
    }

    Table<FileId, FileId> files_;
    Table<StageId, StageId> stages_;
};

void forget_ids_of_lowering(Listing::Line& line) {
    line.stmt = {};
    line.place = {};
    line.anchor = {};
}

using AnchorKey = std::pair<StmtId, ExprId>;

/// A statement becomes several lines, some of them hoisted. Its work is in the head of its scope if it has one, and
/// otherwise in the last of the innermost.
std::map<AnchorKey, int> working_lines(const Listing& code) {
    const auto rank = [&](int line) {
        const int depth = code.lines[line].depth;
        return std::pair(line + 1 < std::ssize(code.lines) && code.lines[line + 1].depth > depth, depth);
    };
    std::map<AnchorKey, int> lines;
    for (int line = 0; line < std::ssize(code.lines); line++) {
        const auto& [stmt, part] = code.lines[line].anchor;
        const std::string& text = code.lines[line].text;
        if (stmt && !text.empty() && !text.starts_with('}') && !text.starts_with("//")) {
            int& best = lines.try_emplace({stmt, part}, line).first->second;
            best = rank(line) >= rank(best) ? line : best;
        }
    }
    return lines;
}

} // namespace

bool shares_ids(const Program& exported, const LoweredResult& version) {
    return exported.fingerprint == fingerprint_of(*version.pipeline->ir);
}

Listing relinked(Listing listing, const Program& exported, const LoweredResult& version) {
    if (shares_ids(exported, version)) {
        // The export's IR has all of the window's, and may have grown since.
        tie_to_lowered(listing, version.listing, *exported.pipeline().ir, version.lowered->program);
    } else {
        std::ranges::for_each(listing.lines, forget_ids_of_lowering);
    }
    const Counterparts counterparts(exported, version);
    for (Listing::Line& line : listing.lines) {
        line.span = counterparts.of(line.span);
        line.stage = counterparts.of(line.stage);
    }
    return listing;
}

Listing unlinked(Listing listing) {
    for (Listing::Line& line : listing.lines) {
        forget_ids_of_lowering(line);
        line.stage = {};
        line.span = {};
    }
    return listing;
}

Heat carried_heat(const Listing& code, const Listing& lowered, const Heat& lowered_heat) {
    const std::map<AnchorKey, int> lines = working_lines(code);
    Heat heat(code.lines.size());
    // By depth: where the time goes of the last line there, and so of what is inside it and has no line of its own.
    std::vector<int> outer;
    for (size_t index = 0; index < lowered.lines.size(); index++) {
        const Listing::Line& line = lowered.lines[index];
        auto found = lines.find({line.anchor.stmt, line.anchor.part});
        found = found != lines.end() ? found : lines.find({line.anchor.stmt, {}});
        outer.resize(line.depth, -1);
        outer.push_back(found != lines.end() ? found->second : outer.empty() ? -1 : outer.back());
        if (outer.back() >= 0) {
            heat[outer.back()] += lowered_heat[index];
        }
    }
    return heat;
}

} // namespace lw
