#pragma once

#include "app/window/target/target_facts.h"
#include "views/common/style/theme.h"

#include <QLineEdit>

namespace lw {

/// A target as text, above two lines that say at each key what is wrong with it, or what it can do here.
class TargetField : public QWidget {
    Q_OBJECT

public:
    TargetField();

    QLineEdit& line() const { return *line_; }
    void set_text(const std::string& text);
    /// Puts a fault that lies elsewhere in place of the verdict, until the text changes.
    void show_fault(const QString& fault);
    /// Of the text as it stands.
    const TargetFacts& facts() const { return facts_; }
    const QString& verdict() const { return verdict_; }

signals:
    /// By the user.
    void edited();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void judge();
    void say(const QString& icon_name, QColor Theme::* color, const QString& verdict);

    QLineEdit* line_;
    TargetFacts facts_;
    QString verdict_;
    QString icon_name_;
    QColor Theme::* color_ = &Theme::muted;
};

/// Gives a field the outline of an error, or takes that away.
void mark_invalid(QWidget& field, bool invalid);

} // namespace lw
