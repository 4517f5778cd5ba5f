#pragma once

#include "engine/live/request.h"
#include "engine/live/results.h"

#include <QMenu>
#include <QToolButton>

namespace lw {

/// A box in the toolbar, with a menu of choices.
class ChoiceBox : public QToolButton {
    Q_OBJECT

signals:
    void chosen();

protected:
    ChoiceBox(const QString& name, const QString& icon_name);

    void set_label(const QString& text);
    void add_choice(const QString& text, bool is_current, const std::function<void()>& choose);
};

/// `640,480,3`, as a user would type it.
QString typed_form(const Shape& shape);
/// Asks for the extents of an output. Gives nothing if the user cancels.
std::optional<SizeChoice> ask_for_extents(QWidget* parent, const QString& example, const Shape& initial);

/// The toolbar's box for the size of the outputs.
class SizeBox : public ChoiceBox {
public:
    SizeBox();

    const SizeChoice& choice() const { return choice_; }
    void set_choice(const SizeChoice& choice);
    /// Shows the size that the choice came to.
    void set_outputs(const std::vector<Parameters::Buffer>& outputs);

private:
    void fill_menu();
    void choose(const SizeChoice& choice);

    SizeChoice choice_;
    /// Of the first output.
    Shape shape_;
};

} // namespace lw
