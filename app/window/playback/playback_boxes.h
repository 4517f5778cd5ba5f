#pragma once

#include "app/window/bars/choices.h"

namespace lw {

class MainWindow;
class Player;

/// The toolbar's box for the size that is played.
class PlayedSizeBox : public ChoiceBox {
public:
    explicit PlayedSizeBox(Player& player);

private:
    /// That which is played, else that which was asked for.
    Shape shape() const;
    void fill_menu();

    Player& player_;
};

/// How many threads share a parallel loop. It is there only while the schedule has one, or a kernel.
class PlayedThreadsBox : public ChoiceBox {
public:
    explicit PlayedThreadsBox(Player& player);

private:
    void follow();

    Player& player_;
};

/// Chooses the schedule that the document's races against.
class RaceBox : public ChoiceBox {
public:
    explicit RaceBox(MainWindow& window);

private:
    void fill_menu();
    void add_versions();
    void choose_file();

    MainWindow& window_;
    Player& player_;
};

} // namespace lw
