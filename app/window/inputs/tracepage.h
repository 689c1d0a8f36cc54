#pragma once

#include "app/session/document/latestjob.h"
#include "app/window/inputs/inputpage.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace coalescope {

class Segments;
class Stepper;
class TraceTree;
class Stage;

/// The Trace input: the file, a filter, and the ways down to one request.
class TracePage : public InputPage {
    Q_OBJECT

public:
    TracePage(InputKind kind, Workspace& workspace, Stage& stage);

private:
    void applyFilter();
    void showInput();
    void showSummary();
    void showRequest();
    void listRequests();
    void showError();

    QLabel* m_name;
    QLabel* m_error;
    QWidget* m_explorer;
    QComboBox* m_kernel;
    QComboBox* m_space;
    QComboBox* m_operation;
    QLineEdit* m_block;
    QLineEdit* m_warp;
    Segments* m_mode;
    QStackedWidget* m_lists;
    TraceTree* m_instructions;
    TraceTree* m_requests;
    QLabel* m_listNote;
    Stepper* m_number;
    QPushButton* m_asLanes;
    LatestJob m_listJob;
    bool m_hasSummary = false;
};

} // namespace coalescope
