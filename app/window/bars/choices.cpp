#include "app/window/bars/choices.h"

#include "app/window/dialogs.h"
#include "views/common/style/icons.h"

#include <algorithm>

namespace lw {
namespace {

/// Common sizes, with the output's own extents beyond the second.
std::vector<Shape> usual_sizes(const Shape& current) {
    if (current.size() == 1) {
        return {{{0, 1024}}, {{0, 65536}}, {{0, 1048576}}};
    }
    std::vector<Shape> sizes;
    if (!current.empty()) {
        for (const auto& [width, height] :
             {std::pair(256, 256), {640, 480}, {1024, 1024}, {1920, 1080}, {3840, 2160}}) {
            sizes.push_back(current);
            sizes.back()[0] = {0, width};
            sizes.back()[1] = {0, height};
        }
    }
    return sizes;
}

} // namespace

ChoiceBox::ChoiceBox(const QString& name, const QString& icon_name) {
    setAccessibleName(name);
    setProperty("role", "box");
    setIcon(lw::icon(icon_name));
    setIconSize({metrics::icon, metrics::icon});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setPopupMode(QToolButton::InstantPopup);
    setMenu(new QMenu('&' + name, this));
}

void ChoiceBox::set_label(const QString& text) {
    // A style sheet cannot widen the gap after the icon.
    setText(' ' + QString(text).replace('&', "&&"));
}

void ChoiceBox::add_choice(const QString& text, bool is_current, const std::function<void()>& choose) {
    QAction* action = menu()->addAction(text, this, choose);
    action->setCheckable(true);
    action->setChecked(is_current);
}

SizeBox::SizeBox() : ChoiceBox("Size", "aspect-ratio") {
    setToolTip("The size of the output (Ctrl+E)");
    connect(menu(), &QMenu::aboutToShow, this, &SizeBox::fill_menu);
}

void SizeBox::set_choice(const SizeChoice& choice) {
    choice_ = choice;
    if (choice.kind == SizeChoice::Kind::Given) {
        set_label(QString::fromStdString(to_string(choice.shape)));
    } else {
        set_label(choice.kind == SizeChoice::Kind::Estimates ? "Estimates" : "Automatic");
    }
}

void SizeBox::set_outputs(const std::vector<Parameters::Buffer>& outputs) {
    shape_ = outputs.empty() ? Shape() : outputs.front().shape;
    if (!shape_.empty()) {
        set_label(QString::fromStdString(to_string(shape_)));
    }
}

void SizeBox::fill_menu() {
    menu()->clear();
    const auto add = [this](const QString& text, const SizeChoice& choice) {
        add_choice(text, choice == choice_, [this, choice] { choose(choice); });
    };
    add("&Automatic", {SizeChoice::Kind::Automatic});
    add("The &Estimates", {SizeChoice::Kind::Estimates});
    menu()->addSeparator();
    std::vector<Shape> sizes = usual_sizes(shape_);
    if (choice_.kind == SizeChoice::Kind::Given && std::ranges::count(sizes, choice_.shape) == 0) {
        sizes.push_back(choice_.shape);
    }
    for (const Shape& shape : sizes) {
        add(QString::fromStdString(to_string(shape)), {SizeChoice::Kind::Given, shape});
    }
    menu()->addSeparator();
    menu()->addAction("&Other…", this, [this] {
        if (const std::optional<SizeChoice> choice = ask_for_extents(window(), "640,480", shape_)) {
            choose(*choice);
        }
    });
}

void SizeBox::choose(const SizeChoice& choice) {
    set_choice(choice);
    emit chosen();
}

QString typed_form(const Shape& shape) {
    return QString::fromStdString(to_string(shape)).replace(" × ", ",");
}

std::optional<SizeChoice> ask_for_extents(QWidget* parent, const QString& example, const Shape& initial) {
    const auto read = [](QString text) {
        return parse_size(text.remove(' ').replace(QChar(u'×'), ',').replace('x', ',').toStdString());
    };
    const auto fault_of = [&](const QString& text) {
        return read(text) ? QString()
                          : QString("That is not a list of positive whole numbers, such as %1.").arg(example);
    };
    const Question question{
        "Size", QString("One extent for each dimension, such as %1,3. An entry may be MIN:EXTENT.").arg(example),
        typed_form(initial), fault_of};
    const std::optional<QString> answer = ask(parent, question);
    return answer ? read(*answer) : std::nullopt;
}

} // namespace lw
