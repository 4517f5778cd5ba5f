#include "app/window/lessons/lessons.h"

#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/lessons/classroom.h"
#include "app/window/main_window.h"
#include "app/window/menus.h"
#include "views/common/text/format.h"
#include "views/welcome/welcome_view.h"

#include <QMenu>

namespace lw {
namespace {

Classroom& classroom_of(MainWindow& window) {
    return *window.findChild<Classroom*>();
}

WelcomeOffers welcome_offers(Classroom& classroom) {
    const std::optional<int> onward = classroom.lesson_to_continue();
    const CourseOutline outline = classroom.outline();
    WelcomeOffers offers;
    if (outline.entries.empty()) {
        offers = {"Continue the lessons", outline.title};
    } else if (onward) {
        offers = {QString("Continue with lesson %1").arg(*onward + 1),
                  outline.entries[*onward].title + " · " + outline.progress()};
    } else {
        const QString count = format_count(std::ssize(outline.entries), "lesson");
        offers = {"Start the first lesson",
                  classroom.folder().isEmpty() ? count + ", which assume no Halide" : count + " in " + outline.title};
    }
    const QStringList names = example_names();
    offers.examples.reserve(names.size());
    for (const QString& name : names) {
        offers.examples.push_back({name, example_summary(name)});
    }
    return offers;
}

void show_welcome(MainWindow& window) {
    for (WelcomeView* old : window.findChildren<WelcomeView*>()) {
        old->dismiss();
    }
    Classroom& classroom = classroom_of(window);
    Document& document = window.document();
    auto* welcome = new WelcomeView(window, welcome_offers(classroom));
    QObject::connect(welcome, &WelcomeView::lesson_wanted, &classroom, &Classroom::continue_course);
    QObject::connect(welcome, &WelcomeView::file_wanted, &document, &Document::choose_and_open);
    QObject::connect(welcome, &WelcomeView::example_wanted, &document,
                     [&document](const QString& name) { document.start_from(name, example_text(name)); });
    QObject::connect(&document, &Document::about_to_replace, welcome, &WelcomeView::dismiss);
}

/// Adds items that are enabled while a condition holds.
class LearnMenu {
public:
    LearnMenu(QMenu& menu, Classroom& classroom) : menu_(menu), classroom_(classroom) {}

    void add(const QString& text, const QString& keys, const std::function<void()>& act,
             const std::function<bool()>& is_possible = {}) {
        QAction* action = add_item(menu_, text, keys, act);
        if (is_possible) {
            action->setEnabled(is_possible());
            QObject::connect(&classroom_, &Classroom::changed, action, [=] { action->setEnabled(is_possible()); });
        }
    }

private:
    QMenu& menu_;
    Classroom& classroom_;
};

} // namespace

void add_lessons(QMenu& menu, MainWindow& window) {
    Classroom& room = *new Classroom(window);
    LearnMenu items(menu, room);
    const auto in_lesson = [&room] { return room.sitting() != nullptr; };
    const auto in_folder = [&room] { return !room.folder().isEmpty(); };
    items.add("&All Lessons", "Ctrl+L", [&room] { room.show_list(); });
    items.add("&Continue", "Ctrl+Shift+L", [&room] { room.continue_course(); }, std::not_fn(in_lesson));
    items.add("&Next Lesson", "Alt+PgDown", [&room] { room.step(1); }, [&room] { return room.has_neighbour(1); });
    items.add("&Previous Lesson", "Alt+PgUp", [&room] { room.step(-1); }, [&room] { return room.has_neighbour(-1); });
    menu.addSeparator();
    items.add("Go to the &Task", "Alt+T", [&room] { room.sitting()->show_task(); }, in_lesson);
    items.add(
        "Next &Hint", "Alt+/", [&room] { room.sitting()->show_next_hint(); },
        [&room] { return room.sitting() && room.sitting()->has_more_hints(); });
    items.add(
        "Show or Hide the &Solution", {}, [&room] { room.sitting()->toggle_solution(); },
        [&room] { return room.sitting() && room.sitting()->lesson().solution; });
    items.add("Start A&gain", {}, [&room] { room.sitting()->start_again(); }, in_lesson);
    items.add("&Leave the Lesson", {}, [&room] { room.leave(); }, in_lesson);
    menu.addSeparator();
    items.add("&Open a Folder of Lessons…", {}, [&room] { room.choose_folder(); });
    items.add("&Reload the Folder", "Ctrl+F5", [&room] { room.open_folder(room.folder()); }, in_folder);
    items.add("Back to the &Built-in Lessons", {}, [&room] { room.open_folder({}); }, in_folder);
    menu.addSeparator();
    items.add("&Welcome", {}, [&window] { show_welcome(window); });
}

void open_course(MainWindow& window, const QString& folder, std::vector<Lesson> lessons) {
    classroom_of(window).open_course(folder, std::move(lessons));
}

void welcome_newcomer(MainWindow& window) {
    if (Settings settings = window.settings(); settings.is_first_start) {
        // Stored at once, so that it stays away even if this run ends badly.
        settings.is_first_start = false;
        window.set_settings(settings);
        show_welcome(window);
    }
}

} // namespace lw
