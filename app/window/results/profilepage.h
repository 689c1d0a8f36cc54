#pragma once

#include <QWidget>

#include <vector>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace coalescope {

class ProfileCheck;

namespace profiling {
struct ProfileRow;
}

/// What Nsight Compute measured beside what is predicted, with the differences first and the reason for each.
class ProfilePage : public QWidget {
    Q_OBJECT

public:
    explicit ProfilePage(ProfileCheck& check, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;

private:
    void listLaunches();
    void showComparison();
    void showRows();
    void showReason();

    ProfileCheck& m_check;
    QLabel* m_verdict;
    QLabel* m_onlyLaunch;
    QComboBox* m_launches;
    QPushButton* m_adopt;
    QPushButton* m_merge;
    QLabel* m_reason;
    QLabel* m_notes;
    QWidget* m_commandRow;
    QLineEdit* m_command;
    QTableWidget* m_table;
    std::vector<const profiling::ProfileRow*> m_rows; ///< in the order of the table
};

} // namespace coalescope
