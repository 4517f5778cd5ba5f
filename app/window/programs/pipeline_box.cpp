#include "app/window/programs/pipeline_box.h"

#include <map>

namespace lw {
namespace {

/// A call that is executed this often gets a menu of its own, with its first turns, its last, and the chosen one.
constexpr size_t repeats_for_a_menu = 4;
constexpr int most_listed_repeats = 24;
constexpr int widest_pipeline_label = 150;

QString menu_text(const std::string& text) {
    return QString::fromStdString(text).replace('&', "&&");
}

QString details_of(const PipelineList::Entry& entry) {
    if (entry.is_generator) {
        return "generator";
    }
    return QString("%1  ·  line %2")
        .arg(QString::fromStdString(entry.size.empty() ? entry.call : to_string(entry.size)))
        .arg(entry.line);
}

} // namespace

PipelineBox::PipelineBox() : ChoiceBox("Pipeline", "diagram-2") {
    setToolTip("Which of the document's pipelines is shown (Ctrl+Shift+J)");
    connect(menu(), &QMenu::aboutToShow, this, &PipelineBox::fill_menu);
}

void PipelineBox::set_list(PipelineList list, int number) {
    list_ = std::move(list);
    number_ = number;
    QString label = QString("Pipeline %1").arg(number);
    if (number <= std::ssize(list_.entries)) {
        const PipelineList::Entry& entry = list_.entries[number - 1];
        label = (entry.is_generator ? QString() : QString("%1  ").arg(number)) + QString::fromStdString(entry.name);
    }
    set_label(fontMetrics().elidedText(label, Qt::ElideRight, widest_pipeline_label));
}

void PipelineBox::add_entry(QMenu& menu, int number) {
    const PipelineList::Entry& entry = list_.entries[number - 1];
    const QString text = QString("%1   %2\t%3").arg(QString::number(number), menu_text(entry.name), details_of(entry));
    QAction* action = menu.addAction(text, this, [this, number] {
        set_list(list_, number);
        emit chosen();
    });
    action->setCheckable(true);
    action->setChecked(number == number_);
}

void PipelineBox::fill_menu() {
    qDeleteAll(menu()->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu()->clear();
    std::map<std::pair<std::string, int>, std::vector<int>> by_place;
    for (int number = 1; const PipelineList::Entry& entry : list_.entries) {
        by_place[{entry.path, entry.line}].push_back(number++);
    }
    for (int number = 1; number <= std::ssize(list_.entries); number++) {
        const PipelineList::Entry& entry = list_.entries[number - 1];
        const std::vector<int>& repeats = by_place[{entry.path, entry.line}];
        if (entry.is_generator || repeats.size() < repeats_for_a_menu) {
            add_entry(*menu(), number);
        } else if (number == repeats.front()) {
            QMenu* turns = menu()->addMenu(QString("%1 pipelines of line %2").arg(repeats.size()).arg(entry.line));
            for (int listed = 0; const int turn : repeats) {
                if (listed++ < most_listed_repeats || turn == repeats.back() || turn == number_) {
                    add_entry(*turns, turn);
                }
            }
        }
    }
    if (!list_.problem.empty()) {
        menu()->addSeparator();
        const QString why = fontMetrics().elidedText(menu_text(list_.problem), Qt::ElideRight, 420);
        menu()->addAction("The program stops here: " + why)->setEnabled(false);
    }
}

} // namespace lw
