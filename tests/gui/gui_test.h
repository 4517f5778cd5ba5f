#pragma once

#include <QMessageBox>
#include <QTemporaryDir>
#include <gtest/gtest.h>

#include <functional>

void PrintTo(const QString& text, std::ostream* out);

namespace lw {

class CodeEdit;

/// Runs without a display, and with a folder of its own for files, settings and the cache.
class GuiTest : public testing::Test {
protected:
    GuiTest();

    QString path_of(const QString& name) const { return folder_.filePath(name); }
    QString write_file(const QString& name, const QByteArray& bytes) const;
    QByteArray read_file(const QString& name) const;

private:
    QTemporaryDir folder_;
};

/// Runs the event loop until a condition holds. False if it never does.
bool wait_until(const std::function<bool()>& condition);
void show_and_activate(QWidget& widget);

/// These go to the widget that has the keyboard. `keys` is such as "Ctrl+S".
void press(const QString& keys);
void type(const QString& text);
/// Selects the first occurrence of `words` and types over it.
void type_over(CodeEdit& code, const QString& words, const QString& text);
/// On the middle of the first occurrence of `words`.
void click_on(CodeEdit& code, const QString& words);

/// Does something that may open message boxes, and presses these buttons in them. Gives the text of each.
QStringList answering(QList<QMessageBox::StandardButton> buttons, const std::function<void()>& act);

} // namespace lw
