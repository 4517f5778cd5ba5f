#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/analysis/cost/machine.h"

#include <optional>
#include <span>

namespace lw {

struct CodeFacts;
struct Profile;
struct Target;

/// What each stage costs, in words and figures for people. The pane, the terminal and the report all show this.
struct CostSheet {
    enum class Item : uint8_t {
        Work,
        Lanes,
        Tasks,
        Memory,
        WorkingSet,
        Allocations,
        Accesses,
        Arithmetic,
        CacheTraffic,
        MemoryTraffic,
        Code,
        Spills,
        CompileTime,
    };

    struct Figure {
        Item item = Item::Work;
        /// For a cell of a table: "1.06×". The remark goes on from there: "5.22 M points for 4.92 M needed".
        std::string value;
        std::string remark;
        /// Its part of what this machine offers, if it has such a limit. It may pass 1.
        std::optional<double> gauge;
        /// It is often the cause of a slow stage.
        bool stands_out = false;
    };

    struct Row {
        std::string name;
        /// Absent for an inlined Func, and both for the whole run.
        StageId stage;
        FuncId func;
        /// In the order of Item, without those that do not apply or are not known.
        std::vector<Figure> figures;

        const Figure* find(Item item) const;
    };

    Row whole;
    /// The stages, and then the inlined Funcs that do arithmetic, each in data-flow order.
    std::vector<Row> rows;
    /// Sentences on the machine, and on what is only estimated.
    std::vector<std::string> notes;
};

struct CostItemInfo {
    CostSheet::Item item;
    /// Short enough for a column.
    const char* title;
    const char* meaning;
};

/// In the order of Item.
std::span<const CostItemInfo> cost_items();

/// What is known besides the counts. Each part adds figures.
struct CostContext {
    /// Of the same program.
    const Profile* profile = nullptr;
    const CodeFacts* code = nullptr;
    /// Empty for a target that runs elsewhere.
    std::vector<CacheLevel> caches;
    std::optional<MachinePeaks> peaks;
};

CostSheet make_cost_sheet(const Pipeline& pipeline, const Target& target, const Counts& counts,
                          const CostContext& context);

/// Tables of the rows' values, then the whole run with its remarks, then the notes.
std::string to_text(const CostSheet& sheet);

} // namespace lw
