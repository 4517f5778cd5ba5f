#include "tests/gui/lessons/classroom_test.h"

#include "views/lesson/text/prose.h"

#include <QAbstractButton>
#include <QAction>
#include <QDir>
#include <QtTest/qtest_widgets.h>
#include <QtTest/qtestmouse.h>

namespace lw {

const QByteArray ClassroomTest::ring_start = R"(ImageParam photo(UInt(8), 2);
Var x, y;
Func rows, sum;
rows(x, y) = cast<uint16_t>(photo(x, y)) * 3;
sum(x, y) = rows(x, y) + rows(x, y + 1) + rows(x, y + 2);

// Schedule
rows.compute_root();
)";

const QByteArray ClassroomTest::ring_solution =
    QByteArray(ring_start).replace("compute_root()", "store_root().compute_at(sum, y)");

ClassroomTest::ClassroomTest() {
    QDir().mkpath(path_of("a course/1-ring"));
    write_file("a course/1-ring/start.cpp", ring_start);
    write_file("a course/1-ring/solution.cpp", ring_solution);
    write_file("a course/1-ring/lesson.md", R"(# A ring & <b>more</b>

[Try rows](try:row), [try a ring](try:ring), [go back](try:start), [race rows](race:row), [play](play:),
[see the stages](show:stages) or [see the order](overlay:order).

{{table}}
)");
    write_file("a course/1-ring/task.toml", R"(format = 1
summary = "Keep **few** rows."
minutes = 3
size = [6, 5]
check_size = [8, 8]
run_size = [64, 48]
threads = 3
cache = { line_bytes = 4, lines = 2 }
overlay = "recomputation"
task = "Keep few rows."
hints = ["Store it outside.", "Compute it inside."]

[[goal]]
text = "Nothing is computed twice"
count = "repeats"
of = "rows"
exactly = 0

[[goal]]
text = "`rows` is small"
count = "bytes"
of = "rows"
at_most = 64

[variants]
row = "rows.compute_at(sum, y);"
ring = "rows.store_root().compute_at(sum, y).fold_storage(y, 3);"

[table]
heading = "rows is"
rows = [{ title = "by row", variant = "row" }, { title = "yours" }]
columns = [{ title = "Points", count = "stores", of = "rows" }, { title = "Memory", count = "bytes", of = "rows" }]
)");
    QDir().mkpath(path_of("a course/2-columns"));
    write_file("a course/2-columns/start.cpp", "Var x, y;\r\nFunc ramp;\r\nramp(x, y) = x + y;\r\n// Schedule\r\n");
    write_file("a course/2-columns/lesson.md", "# Columns\r\n\r\nHomework.");
    write_file("a course/2-columns/task.toml", R"(format = 1
target = "host-vulkan"
task = "Go by columns."

[[goal]]
text = "y is inside"
of = "ramp"
loops = "for x > for y"
)");
}

void ClassroomTest::start_course() {
    start({});
    room().open_folder(path_of("a course"));
    ASSERT_TRUE(wait_until([this] { return room().sitting() != nullptr; }));
}

testing::AssertionResult ClassroomTest::comes_to(const QString& count) const {
    if (wait_until([&] { return page().card().standing().count == count; })) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << page().card().standing().count.toStdString() << '\n'
                                       << shown_text().toStdString();
}

QString ClassroomTest::shown_text() const {
    QStringList texts;
    for (const Prose* prose : page().findChildren<Prose*>()) {
        if (prose->isVisibleTo(&page())) {
            texts << prose->toPlainText();
        }
    }
    return texts.join('\n');
}

QAbstractButton* ClassroomTest::button(const QString& words) const {
    for (QAbstractButton* any : window->findChildren<QAbstractButton*>()) {
        if (any->isVisibleTo(window.get()) && (any->accessibleName() == words || any->text() == words)) {
            return any;
        }
    }
    return nullptr;
}

void ClassroomTest::click(const QString& words) const {
    ASSERT_TRUE(wait_until([&] { return button(words) != nullptr; })) << words.toStdString();
    QTest::mouseClick(button(words), Qt::LeftButton);
}

void ClassroomTest::click_link(const QString& words) const {
    for (const Prose* prose : page().findChildren<Prose*>()) {
        if (QTextCursor found = prose->document()->find(words); !found.isNull()) {
            found.setPosition(found.selectionStart() + 2);
            QTest::mouseClick(prose->viewport(), Qt::LeftButton, {}, prose->cursorRect(found).center());
            return;
        }
    }
    FAIL() << "no link reads " << words.toStdString();
}

QAction& ClassroomTest::item(const QString& words) const {
    for (QAction* action : window->findChildren<QAction*>()) {
        if (action->text().remove('&') == words) {
            return *action;
        }
    }
    throw std::invalid_argument("no menu has '" + words.toStdString() + "'");
}

void ClassroomTest::type_at_end(const QString& text) const {
    code().setFocus();
    press("Ctrl+End");
    type(text);
}

} // namespace lw
