#include "views/playback/figures/count_sheet.h"

#include "engine/analysis/figures.h"
#include "engine/live/playback/playback.h"
#include "views/common/selection/roster.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/run_names.h"

#include <QFontMetrics>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

/// With more stages than this, the sums come first.
constexpr size_t most_leading_stages = 3;

/// A count so far, and at the end of the run.
struct RunningCount {
    QString label;
    int64_t now = 0;
    int64_t all = 0;
    bool is_bytes = false;
    QColor color;
    QString help;

    QString words(int64_t amount) const { return is_bytes ? format_bytes(amount) : format_count(amount); }
};

double share_of_count(int64_t part, int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// The counts of one runner.
class RunnerCounts {
public:
    RunnerCounts(const Runner& runner, Tick tick, const Roster& roster)
        : runner_(runner), replay_(*runner.playback->replay), roster_(roster), tick_(tick),
          now_(replay_.work_until(tick)), all_(replay_.all_work()) {}

    RunningCount stores() const { return total("All stored", &Work::OfGrid::stores, "Points stored by all stages"); }
    RunningCount reads() const { return total("reads", &Work::OfGrid::reads, "Points read, each once for each store"); }
    RunningCount repeats() const {
        return total("computed again", &Work::OfGrid::repeats, "Stores of a point that their stage had stored before");
    }
    RunningCount peak() const {
        RunningCount count = total("peak memory", &Work::OfGrid::peak_bytes,
                                   "The most that was allocated at once, without inputs and outputs");
        count.is_bytes = true;
        return count;
    }
    RunningCount ticks() const {
        const Tick all = replay_.trace().ticks;
        return {.label = "ticks",
                .now = std::min(tick_ + 1, all),
                .all = all,
                .help = "In one tick, each thread stores a point or a vector, however much work that is"};
    }
    RunningCount live() const {
        return {"in memory",
                now_.all.live_bytes,
                all_.all.peak_bytes,
                true,
                {},
                "Allocated now, without inputs and outputs"};
    }

    std::vector<RunningCount> stages() const {
        std::vector<RunningCount> counts;
        for (const StageActivity& stage : replay_.stages()) {
            counts.push_back({.label = played_stage_name(*runner_.playback, stage) + " stored",
                              .now = stage.stores_until(tick_),
                              .all = stage.stores.back(),
                              .color = color_of(stage.grid.index)});
        }
        return counts;
    }

    std::vector<RunningCount> grid_reads() const {
        std::vector<RunningCount> counts;
        for (size_t grid = 0; grid < all_.grids.size(); grid++) {
            if (all_.grids[grid].reads > 0) {
                counts.push_back({name_of(grid) + " reads", now_.grids[grid].reads, all_.grids[grid].reads, false,
                                  color_of(grid), reads().help});
            }
        }
        return counts;
    }

    /// Tails and barriers, where the run has any.
    std::vector<RunningCount> occasional() const {
        const std::span<const Tick> barriers = replay_.ticks_of(Trace::Moment::Kind::Barrier);
        std::vector<RunningCount> counts = {
            total("guarded", &Work::OfGrid::guarded, "Points of a tail that a guard left out"),
            total("shifted", &Work::OfGrid::shifted, "Points of a last tile that was moved back to fit"),
            total("rounded up", &Work::OfGrid::rounded_up, "Points computed outside what was asked for"),
            {.label = "barriers",
             .now = std::ranges::upper_bound(barriers, tick_) - barriers.begin(),
             .all = std::ssize(barriers),
             .help = "How often the threads of a block waited for each other"}};
        std::erase_if(counts, [](const RunningCount& count) { return count.all == 0; });
        return counts;
    }

    /// A line for each grid that has memory of its own.
    std::vector<CountLine> memory() const {
        std::vector<CountLine> lines;
        for (GridId grid{0}; grid.index < std::ssize(all_.grids); grid.index++) {
            const int64_t peak = all_.grids[grid.index].peak_bytes;
            if (peak == 0) {
                continue;
            }
            // What an input or output has of its own is a copy on the device.
            const bool is_copy = replay_.trace()[grid].kind != BufferKind::Internal;
            const int64_t at_root = is_copy ? peak : replay_.bytes_at_root(grid);
            const int64_t live = now_.grids[grid.index].live_bytes;
            const QString rest =
                at_root == peak ? "of " + format_bytes(peak) : "against " + format_bytes(at_root) + " at root";
            lines.push_back({.label = name_of(grid.index) + (is_copy ? " on the device" : " in memory"),
                             .figures = {{format_bytes(live), rest, share_of_count(live, std::max(at_root, peak)),
                                          at_root == peak ? rest : "root: " + format_bytes(at_root)}},
                             .help = "Allocated now. The most in the whole run is " + format_bytes(peak)});
        }
        return lines;
    }

    /// The misses, those of them that are first touches, and the accesses. None until they are worked out.
    std::vector<RunningCount> misses() const {
        if (!runner_.misses) {
            return {};
        }
        const Misses now = runner_.misses->until(tick_);
        const Misses all = runner_.misses->until(replay_.trace().ticks);
        return {
            {"misses", now.misses, all.misses, false, {}, "Reads and stores whose line was not in the cache"},
            {"first touches", now.first_touches, all.first_touches, false, {}, "The misses that no cache would spare"},
            {"accesses", now.accesses, all.accesses, false, {}, "Reads and stores"}};
    }

private:
    RunningCount total(const QString& label, int64_t Work::OfGrid::* field, const QString& help) const {
        return {.label = label, .now = now_.all.*field, .all = all_.all.*field, .help = help};
    }
    QString name_of(size_t grid) const { return QString::fromStdString(replay_.trace().grids[grid].name); }
    QColor color_of(size_t grid) const {
        return played_func_color(roster_, *runner_.playback, replay_.trace().grids[grid].func);
    }

    const Runner& runner_;
    const Replay& replay_;
    const Roster& roster_;
    Tick tick_;
    Work now_;
    const Work& all_;
};

CountLine count_bar(const RunningCount& count) {
    return {.label = count.label,
            .figures = {{count.words(count.now), "of " + count.words(count.all), share_of_count(count.now, count.all)}},
            .color = count.color,
            .help = count.help};
}

CountLine count_tile(const RunningCount& count) {
    return {.kind = CountLine::Kind::Tile,
            .label = count.label,
            .figures = {{count.words(count.now)}},
            .help = QString("%1. In the whole run: %2").arg(count.help, count.words(count.all))};
}

CountLine count_note(const QString& text) {
    return {.kind = CountLine::Kind::Note, .label = text};
}

template <typename Make>
void add_count_lines(std::vector<CountLine>& lines, const std::vector<RunningCount>& counts, const Make& make) {
    std::ranges::transform(counts, std::back_inserter(lines), make);
}

std::vector<CountLine> lone_cache_lines(const std::vector<RunningCount>& counts) {
    if (counts.empty()) {
        return {{.label = "Misses", .figures = {{"", "being counted…"}}}, count_note("")};
    }
    const int64_t misses = counts[0].now;
    const int64_t accesses = counts[2].now;
    return {{.label = "Misses",
             .figures = {{format_count(misses), QString("in %1 accesses").arg(format_count(accesses)),
                          share_of_count(misses, accesses), "in " + format_count(accesses)}},
             .help = QString("%1. In the whole run: %2").arg(counts[0].help, format_count(counts[0].all))},
            count_note(QString("First touches, which no cache spares: %1").arg(format_count(counts[1].now)))};
}

CountSheet lone_sheet(const RunnerCounts& counts) {
    CountSheet sheet{.cache = lone_cache_lines(counts.misses())};
    const std::vector<RunningCount> stages = counts.stages();
    const std::vector<CountLine> memory = counts.memory();
    const bool is_long = stages.size() > most_leading_stages || memory.size() >= most_leading_stages;
    std::vector<CountLine>& by_stage = is_long ? sheet.details : sheet.work;
    add_count_lines(by_stage, stages, count_bar);
    by_stage.insert(by_stage.end(), memory.begin(), memory.end());
    if (is_long) {
        sheet.work.push_back(count_bar(counts.stores()));
    }
    if (is_long || memory.size() > 1) {
        sheet.work.push_back(count_bar(counts.live()));
        sheet.work.back().label = "All in memory";
        CountLine::Figure& figure = sheet.work.back().figures[0];
        figure.brief = std::exchange(figure.rest, figure.rest + " at most");
    }

    const std::vector<RunningCount> reads = counts.grid_reads();
    if (reads.size() > most_leading_stages) {
        add_count_lines(sheet.details, reads, count_bar);
    }
    add_count_lines(sheet.work,
                    reads.empty() || reads.size() > most_leading_stages ? std::vector{counts.reads()} : reads,
                    count_tile);
    sheet.work.push_back(count_tile(counts.repeats()));
    sheet.work.back().tone = counts.repeats().all == 0 ? CountLine::Tone::Good : CountLine::Tone::Plain;
    add_count_lines(sheet.work, counts.occasional(), count_tile);
    sheet.work.push_back(count_tile(counts.peak()));
    return sheet;
}

CountLine race_line(const RunningCount& own, const RunningCount& rival) {
    CountLine line{.kind = CountLine::Kind::Race, .label = own.label, .color = own.color, .difference = "same"};
    const auto [least, most] = std::minmax(own.all, rival.all);
    for (const RunningCount* count : {&own, &rival}) {
        line.figures.push_back(
            {own.words(count->now), "of " + own.words(count->all), share_of_count(count->now, most)});
    }
    if (least != most) {
        const bool is_less = own.all < rival.all;
        const double ratio = share_of_count(most, least);
        // A ratio says nothing of a difference from none, or of a small one.
        line.difference = QString(is_less ? "▼ " : "▲ ") +
                          (ratio < 1.01 ? own.words(most - least) : QString::fromStdString(ratio_text(ratio)));
        line.tone = is_less ? CountLine::Tone::Good : CountLine::Tone::Bad;
    }
    line.help = QString("%1. In the whole run: %2 against %3")
                    .arg(own.help.isEmpty() ? own.label : own.help, own.words(own.all), own.words(rival.all));
    return line;
}

/// Pairs them by their labels. What one runner lacks counts as none there.
void add_race_lines(std::vector<CountLine>& lines, std::vector<RunningCount> own,
                    const std::vector<RunningCount>& rival) {
    for (const RunningCount& count : rival) {
        if (std::ranges::find(own, count.label, &RunningCount::label) == own.end()) {
            own.push_back({.label = count.label, .color = count.color, .help = count.help});
        }
    }
    for (const RunningCount& count : own) {
        const auto other = std::ranges::find(rival, count.label, &RunningCount::label);
        lines.push_back(race_line(count, other != rival.end() ? *other : RunningCount{}));
    }
}

CountSheet race_sheet(const PlayState& state, const RunnerCounts& own, const RunnerCounts& rival) {
    const QString& first = state.runners[0].title;
    const QString& second = state.runners[1].title;
    const QString legend = QString("▼ less, ▲ more: %1 against %2, over the whole run").arg(first, second);
    CountSheet sheet;
    sheet.work.push_back(
        {.kind = CountLine::Kind::Titles, .figures = {{first}, {second}}, .difference = "in all", .help = legend});
    const auto sums = [](const RunnerCounts& counts) {
        std::vector sums{counts.ticks(), counts.stores(), counts.repeats(),
                         counts.reads(), counts.live(),   counts.peak()};
        sums[1].label = "stores";
        return sums;
    };
    add_race_lines(sheet.work, sums(own), sums(rival));
    // What is in memory now is no sum, and the peak has a line of its own.
    CountLine& live = *std::ranges::find(sheet.work, own.live().label, &CountLine::label);
    live.difference = live.figures[0].rest = live.figures[1].rest = "";
    live.help = own.live().help;
    add_race_lines(sheet.work, own.occasional(), rival.occasional());

    if (own.misses().empty() || rival.misses().empty()) {
        sheet.cache.push_back(count_note("The misses are being counted…"));
    } else {
        add_race_lines(sheet.cache, own.misses(), rival.misses());
    }
    sheet.details.push_back(sheet.work.front());
    add_race_lines(sheet.details, own.stages(), rival.stages());
    add_race_lines(sheet.details, own.grid_reads(), rival.grid_reads());
    sheet.details.push_back(count_note(legend));
    return sheet;
}

int count_line_height(const CountLine& line, int width) {
    switch (line.kind) {
    case CountLine::Kind::Bar:
        return 38;
    case CountLine::Kind::Tile:
        return 48;
    case CountLine::Kind::Race:
        return 26;
    case CountLine::Kind::Titles:
        return 20;
    case CountLine::Kind::Note:
        break;
    }
    return std::max(QFontMetrics(ui_font(11)).boundingRect(0, 0, width, 0, Qt::TextWordWrap, line.label).height(), 14) +
           4;
}

/// For as many of the leading tiles as go in one row. Each has room for its label, and they share what is left.
std::vector<int> tile_widths(std::span<const CountLine> lines, int width) {
    const QFontMetrics measure(ui_font(11));
    std::vector<int> widths;
    int spare = width;
    for (const CountLine& line : lines) {
        const int wanted = std::min(std::max(measure.horizontalAdvance(line.label) + 14, 76), width);
        if (line.kind != CountLine::Kind::Tile || wanted > spare) {
            break;
        }
        widths.push_back(wanted);
        spare -= wanted;
    }
    const int extra = std::min(spare / static_cast<int>(widths.size()), 24);
    for (int& part : widths) {
        part += extra;
    }
    return widths;
}

} // namespace

QString CountLine::text() const {
    QStringList parts;
    for (const Figure& figure : figures) {
        parts << (figure.now + ' ' + figure.rest).trimmed();
    }
    if (!difference.isEmpty()) {
        parts << difference;
    }
    return label + (label.isEmpty() || parts.isEmpty() ? "" : ": ") + parts.join(" | ");
}

CountSheet count_sheet(const PlayState& state, const Roster& roster) {
    if (state.runners.empty()) {
        return {};
    }
    const RunnerCounts own(state.runners[0], state.tick, roster);
    return state.runners.size() == 1 ? lone_sheet(own)
                                     : race_sheet(state, own, RunnerCounts(state.runners[1], state.tick, roster));
}

std::vector<QRect> lay_out_counts(const std::vector<CountLine>& lines, int width) {
    std::vector<QRect> boxes;
    int top = 0;
    while (boxes.size() < lines.size()) {
        const std::span<const CountLine> rest = std::span(lines).subspan(boxes.size());
        const int height = count_line_height(rest[0], width);
        int left = 0;
        for (const int part : rest[0].kind == CountLine::Kind::Tile ? tile_widths(rest, width) : std::vector{width}) {
            boxes.emplace_back(left, top, part, height);
            left += part;
        }
        top += height;
    }
    return boxes;
}

} // namespace lw
