#pragma once

#include "engine/target/registry.h"

#include <QWidget>

class QLineEdit;
class QListWidget;

namespace lw {

/// Halide's features, each with a check box. Those that suit the target are listed, and a search finds the others.
class FeatureList : public QWidget {
    Q_OBJECT

public:
    FeatureList();

    void show_target(const Target& target);

signals:
    void toggled(const std::string& feature, bool present);
    /// The list's "What's This?" text is now that of another feature.
    void help_changed();

private:
    void filter();

    QLineEdit* search_;
    QListWidget* list_;
    Target target_;
};

} // namespace lw
