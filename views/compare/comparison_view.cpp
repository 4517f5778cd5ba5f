#include "views/compare/comparison_view.h"

#include "views/common/panes/pane.h"
#include "views/compare/diff_view.h"
#include "views/compare/paired_profiles.h"
#include "views/compare/stage_changes.h"

#include <QShortcut>

namespace lw {

ComparisonView::ComparisonView() : stages_(new StageChanges), profiles_(new PairedProfiles) {
    const std::pair<QString, QWidget*> pages[] = {{"Stages", stages_},
                                                  {"Text", new DiffView},
                                                  {"Loops", new DiffView},
                                                  {"Lowered", new DiffView},
                                                  {"Profile", profiles_}};
    for (const auto& [title, view] : pages) {
        Pane* added = panes_.emplace_back(new Pane(view));
        view->setAccessibleName(title);
        add(title, added);
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg(panes_.size())), this,
                      [this, added] { bring_forward(added); });
    }
    connect(this, &PaneTabs::current_changed, this, [this] { current()->setFocus(); });
}

DiffView& ComparisonView::diff(Page page) const {
    return static_cast<DiffView&>(*pane(page).view());
}

void ComparisonView::begin(const QString& before_name, const QString& after_name) {
    for (const Page page : {Page::Text, Page::Loops, Page::Lowered}) {
        diff(page).set_names(before_name, after_name);
        show_diff(page, {});
    }
    profiles_->set_names(before_name, after_name);
    explain_absence("stopwatch", "Comparing…", "The two run in turns, once the document's own runs have ended.");
}

void ComparisonView::set_text(const Diff& text) {
    show_diff(Page::Text, text);
}

void ComparisonView::show_diff(Page page, const Diff& lines) {
    diff(page).set_diff(lines);
    pane(page).show_view();
    set_badge(&pane(page), diff(page).change_count(), &Theme::muted);
}

void ComparisonView::set_result(const ComparedResult& compared, const Explanation* explanation, const Roster& roster) {
    stages_->set_comparison(compared, explanation, roster);
    profiles_->set_comparison(compared, roster);
    pane(Page::Stages).show_view();
    pane(Page::Profile).show_view();
    if (explanation) {
        show_diff(Page::Loops, explanation->nest);
        show_diff(Page::Lowered, explanation->lowered);
    }
}

void ComparisonView::explain_absence(const QString& icon_name, const QString& heading, const QString& detail) {
    for (const Page page : {Page::Stages, Page::Loops, Page::Lowered, Page::Profile}) {
        pane(page).show_message(icon_name, heading, detail);
    }
}

} // namespace lw
