#include "views/image/controls/buffer_menu.h"

#include <QMenu>

#include <span>

namespace lw::image {
namespace {

/// More than these get a menu of their own.
constexpr size_t most_stages_in_sight = 12;

class BufferMenu {
public:
    BufferMenu(const Choices& choices, bool to_compare_with, const std::function<void(const std::string&)>& choose)
        : choices_(choices), to_compare_with_(to_compare_with), choose_(choose) {}

    void add_buffer(QMenu& menu, const NamedArray& buffer) const {
        const std::string facts =
            fmt::format("\t{}  {}", short_name(buffer.array->type()), to_string(buffer.array->shape()));
        QAction* action = add_name(menu, buffer.name, facts);
        action->setChecked(&buffer == (to_compare_with_ ? choices_.compared() : choices_.shown()));
        action->setEnabled(!to_compare_with_ || choices_.can_compare_with(buffer));
    }

    /// Its values if it has any, else its name.
    void add_stage(QMenu& menu, const std::string& stage) const {
        bool has_values = false;
        for (const NamedArray& buffer : std::span(choices_.buffers()).subspan(choices_.argument_count())) {
            if (choices_.stage_of(buffer.name) == stage) {
                add_buffer(menu, buffer);
                has_values = true;
            }
        }
        if (!has_values) {
            add_name(menu, stage, "")->setChecked(!to_compare_with_ && stage == choices_.awaited_stage());
        }
    }

private:
    QAction* add_name(QMenu& menu, const std::string& name, const std::string& facts) const {
        const QString title = QString::fromStdString(name + facts).replace("&", "&&");
        QAction* action = menu.addAction(title, &menu, [choose = choose_, name] { choose(name); });
        action->setCheckable(true);
        return action;
    }

    const Choices& choices_;
    bool to_compare_with_;
    const std::function<void(const std::string&)>& choose_;
};

} // namespace

void add_buffer_actions(QMenu& menu, const Choices& choices, bool to_compare_with,
                        const std::function<void(const std::string&)>& choose) {
    const BufferMenu entries(choices, to_compare_with, choose);
    for (size_t index = 0; index < choices.argument_count(); ++index) {
        if (index == choices.input_count()) {
            menu.addSeparator();
        }
        entries.add_buffer(menu, choices.buffers()[index]);
    }
    menu.addSeparator();
    QMenu& stages = choices.stages().size() > most_stages_in_sight ? *menu.addMenu("Stages") : menu;
    for (const std::string& stage : choices.stages()) {
        entries.add_stage(stages, stage);
    }
}

} // namespace lw::image
