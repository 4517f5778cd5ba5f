#pragma once

#include "views/inputs/number_setting.h"
#include "views/inputs/row.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace lw::inputs {

/// Where the value of a scalar comes from.
enum class Source : uint8_t {
    /// The source has one, which a binding may replace.
    Default,
    /// The source has none.
    BindingAlone,
    /// Neither has one, so it is made up.
    Nowhere,
};

/// A slider, and a field for a value that it does not reach.
class NumberRow : public Row {
public:
    explicit NumberRow(const QString& name);

    void set(const NumberSetting& setting, const QString& type, Source source = Source::Default);

protected:
    void show_value(const QString& value) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void take_typed();
    void forget_typed();
    void rescale();

    NumberSetting setting_;
    std::optional<SliderScale> scale_;
    QLabel* low_;
    QSlider* slider_;
    QLabel* high_;
    QLineEdit* field_;
};

class SwitchRow : public Row {
public:
    explicit SwitchRow(const QString& name);

    void set(bool value, bool unbound, Source source = Source::Default);

protected:
    void show_value(const QString& value) override;

private:
    QCheckBox* box_;
    bool stand_in_ = false;
};

/// One of a few names: an enumerator, a Type or a LoopLevel, or the type or size that an input leaves open.
class ChoiceRow : public Row {
public:
    explicit ChoiceRow(const QString& name);

    /// `unbound` is empty if the source names none of the choices.
    void set(const QString& value, const QString& unbound, const QStringList& choices, const QString& type);

protected:
    void show_value(const QString& value) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QStringList choices_;
    QComboBox* box_;
};

/// For a GeneratorParam that takes any text.
class TextRow : public Row {
public:
    explicit TextRow(const QString& name);

    void set(const QString& value, const QString& unbound);

protected:
    void show_value(const QString& value) override;

private:
    QLineEdit* field_;
};

} // namespace lw::inputs
