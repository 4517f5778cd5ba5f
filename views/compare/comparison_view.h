#pragma once

#include "engine/live/compare/explanation.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/selection/roster.h"

namespace lw {

class DiffView;
class PairedProfiles;
class Pane;
class StageChanges;

/// Two versions side by side: their stages in order of time lost, their text, nest, lowered code and profile.
class ComparisonView : public PaneTabs {
public:
    enum class Page : uint8_t { Stages, Text, Loops, Lowered, Profile };

    ComparisonView();

    /// Empties the pages, for another pair of versions.
    void begin(const QString& before_name, const QString& after_name);
    /// It is known before anything has run.
    void set_text(const Diff& text);
    /// The explanation may be null, or of earlier rounds. The roster is that of the later version.
    void set_result(const ComparedResult& compared, const Explanation* explanation, const Roster& roster);
    /// In every page but the text's.
    void explain_absence(const QString& icon_name, const QString& heading, const QString& detail);

    Pane& pane(Page page) const { return *panes_.at(static_cast<size_t>(page)); }
    StageChanges& stages() const { return *stages_; }
    /// Of Text, Loops or Lowered.
    DiffView& diff(Page page) const;

private:
    void show_diff(Page page, const Diff& lines);

    StageChanges* stages_;
    PairedProfiles* profiles_;
    std::vector<Pane*> panes_;
};

} // namespace lw
