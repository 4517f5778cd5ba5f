#pragma once

#include <QString>

#include <functional>
#include <optional>

class QWidget;

namespace lw {

enum class SaveAnswer { Save, Discard, Cancel };

SaveAnswer ask_to_save(QWidget* parent, const QString& name);
bool confirm_replacing_bytes(QWidget* parent, const QString& name);
bool confirm_clearing_history(QWidget* parent, const QString& name, const QString& versions);
void report_failure(QWidget* parent, const QString& heading, const QString& cause);
void show_about(QWidget* parent);

/// Asks for one line of text.
struct Question {
    QString title;
    QString hint;
    QString initial;
    /// What is wrong with an answer, or an empty string.
    std::function<QString(const QString&)> fault_of;
};

/// Gives an answer without a fault, or nothing if the user cancels.
std::optional<QString> ask(QWidget* parent, const Question& question);

} // namespace lw
