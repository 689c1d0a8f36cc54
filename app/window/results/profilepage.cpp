#include "app/window/results/profilepage.h"

#include "app/session/whatif/profilecheck.h"
#include "model/profile/profilereport.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableWidget>

#include <algorithm>
#include <array>

namespace coalescope {

using profiling::ProfileRow;
using profiling::Reason;

namespace {

constexpr std::size_t mostProfileRows = 500;
constexpr std::size_t mostListedLaunches = 1000;
enum ProfileColumn { CountColumn, MeasuredColumn, PredictedColumn, WhyColumn };

/// What cannot be explained comes first, and what agrees comes last.
int urgencyOf(const ProfileRow* row)
{
    if (!row->cause)
        return 0;
    return row->cause->kind == Reason::Kind::Unknown ? 2 : 1;
}

/// Draws a bar behind each of two numbers that differ, so that the size of the difference shows at a glance.
class ShareDelegate : public QStyledItemDelegate {
public:
    static constexpr int shareRole = Qt::UserRole;
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        QRectF bar = QRectF(option.rect).adjusted(metrics::space, metrics::gap - 1, 0, 1 - metrics::gap);
        bar.setLeft(bar.right() - bar.width() * index.data(shareRole).toDouble());
        QColor tint = themeOf(option.widget).accent;
        tint.setAlphaF(0.2F);
        painter->fillRect(bar, tint);
    }
};

} // namespace

ProfilePage::ProfilePage(ProfileCheck& check, QWidget* parent)
    : QWidget(parent)
    , m_check(check)
    , m_verdict(named(makeLabel({}), "Profile verdict"))
    , m_onlyLaunch(makeParagraph("Profiled kernel", "note"))
    , m_launches(makeCombo("Profiled launch"))
    , m_adopt(makeButton("Use its launch", "Give the kernel the grid and block that were profiled"))
    , m_merge(makeButton("Join them", "Count adjacent accesses as the compiler joins them"))
    , m_reason(makeParagraph("Profile reason", "warning"))
    , m_notes(makeParagraph("Profile notes", "note"))
    , m_commandRow(new QWidget)
    , m_command(named(new QLineEdit, "Profile command"))
    , m_table(named(new QTableWidget(0, WhyColumn + 1), "Profile"))
{
    QPushButton* remove = named(makeButton("Remove", "Put the profile away"), "Remove the profile");
    QPushButton* copy = named(makeButton("Copy"), "Copy the command");
    for (QPushButton* button : {remove, copy})
        button->setProperty("role", "tab");
    m_verdict->setFont(fontOf(type::paneTitle));
    m_launches->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_launches->setPlaceholderText("Choose a launch");
    for (QLabel* label : {m_onlyLaunch, m_reason, m_notes})
        label->setFont(fontOf(type::note));
    m_command->setReadOnly(true);
    m_command->setFont(fontOf(type::address));
    makeRow({makeLabel("For the missing metrics, run", "note"), m_command, copy}, m_commandRow);

    styleTable(m_table);
    m_table->setFont(fontOf(type::note));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setHorizontalHeaderLabels({"Count", "Measured", "Predicted", ""});
    for (const int column : {MeasuredColumn, PredictedColumn})
        m_table->horizontalHeaderItem(column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setMinimumSectionSize(static_cast<int>(metrics::tallestRow * 3));
    m_table->setItemDelegate(new ShareDelegate(m_table));

    QHBoxLayout* header = makeRow({m_verdict, m_onlyLaunch, m_launches, remove});
    header->setStretch(1, 1);
    header->setStretch(2, 1);
    QHBoxLayout* reason = makeRow({m_reason, m_adopt, m_merge});
    reason->setStretch(0, 1);
    QVBoxLayout* column = makePageColumn(this);
    column->setSpacing(static_cast<int>(metrics::gap));
    column->setContentsMargins(column->contentsMargins() + QMargins(0, 0, 0, static_cast<int>(metrics::gap)));
    column->addLayout(header);
    column->addWidget(m_table, 1);
    column->addLayout(reason);
    column->addWidget(m_notes);
    column->addWidget(m_commandRow);
    column->addStretch();

    connect(&check, &ProfileCheck::opened, this, &ProfilePage::listLaunches);
    connect(&check, &ProfileCheck::changed, this, &ProfilePage::showComparison);
    connect(remove, &QPushButton::clicked, &check, &ProfileCheck::close);
    connect(m_adopt, &QPushButton::clicked, &check, &ProfileCheck::adoptLaunch);
    connect(m_merge, &QPushButton::clicked, &check, &ProfileCheck::merge);
    connect(copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(m_command->text()); });
    connect(m_launches, &QComboBox::activated, this,
            [this](int item) { m_check.chooseLaunch(m_launches->itemData(item).toULongLong()); });
    connect(m_table, &QTableWidget::itemSelectionChanged, this, [this] {
        showReason();
        if (const int row = m_table->currentRow(); row >= 0 && row < std::ssize(m_rows))
            m_check.show(*m_rows[static_cast<std::size_t>(row)]);
    });
}

void ProfilePage::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showRows();
    QWidget::changeEvent(event);
}

void ProfilePage::listLaunches()
{
    const std::vector<ProfiledLaunch>& launches = m_check.profile()->launches;
    m_launches->clear();
    m_launches->setToolTip(plainTip(qt(m_check.profile()->name)));
    for (std::size_t i = 0; i < std::min(launches.size(), mostListedLaunches); ++i)
        m_launches->addItem(qt((launches.size() > 1 ? std::to_string(i) + ": " : "") + launchTitle(launches[i])),
                            static_cast<qulonglong>(i));
    showComparison();
}

void ProfilePage::showComparison()
{
    const std::optional<ProfileComparison>& comparison = m_check.comparison();
    m_rows = comparison ? comparison->shownRows() : std::vector<const ProfileRow*>();
    std::ranges::stable_sort(m_rows, std::greater(), urgencyOf);
    m_rows.resize(std::min(m_rows.size(), mostProfileRows));

    if (comparison) {
        const auto launch = static_cast<qulonglong>(comparison->launch);
        if (launch >= mostListedLaunches && m_launches->findData(launch) < 0)
            m_launches->addItem(qt(launchTitle(m_check.profile()->launches.at(launch))), launch);
        m_launches->setCurrentIndex(m_launches->findData(launch));
        m_verdict->setText(qt(comparison->verdict()));
    } else {
        m_launches->setCurrentIndex(-1);
        m_verdict->setText(m_check.mismatch().empty() ? "Waiting for the totals" : "Open its kernel to compare");
    }
    const bool hasChoice = !comparison || m_launches->count() > 1;
    m_launches->setVisible(hasChoice);
    showText(m_onlyLaunch, hasChoice ? QString() : m_launches->currentText());
    constexpr std::array roles{"good", "", "poor"};
    setStyleProperty(m_verdict, "role",
                     m_rows.empty() ? "" : roles.at(static_cast<std::size_t>(urgencyOf(m_rows.front()))));
    m_command->setText(comparison ? qt(comparison->command) : QString());
    m_command->setCursorPosition(0);
    m_commandRow->setVisible(!m_command->text().isEmpty());
    // Until the new totals come, the old ones stay, greyed.
    for (QWidget* widget : std::initializer_list<QWidget*>{m_verdict, m_table, m_reason})
        widget->setEnabled(m_check.isCurrent());
    showRows();
    showReason();
}

void ProfilePage::showRows()
{
    const Theme& theme = themeOf(this);
    const QSignalBlocker blocker(m_table);
    m_table->setVisible(!m_rows.empty());
    m_table->setRowCount(static_cast<int>(m_rows.size()));
    for (int index = 0; const ProfileRow* row : m_rows) {
        const QColor colour
            = std::array{theme.good, theme.fair, theme.poor}.at(static_cast<std::size_t>(urgencyOf(row)));
        const auto add = [&](int column, const std::string& text) {
            auto* item = new QTableWidgetItem(qt(text));
            item->setToolTip(plainTip(qt(row->metric)));
            if (column == WhyColumn)
                item->setForeground(colour);
            else if (column != CountColumn)
                item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            m_table->setItem(index, column, item);
        };
        add(CountColumn, capitalized(rowTitle(*row)));
        add(MeasuredColumn, measuredText(*row));
        add(PredictedColumn, predictedText(*row));
        add(WhyColumn, row->cause ? "  ≠ " + row->cause->brief() : "  = agrees");
        if (const double larger = std::max(row->measured.value, row->predicted); row->cause) {
            m_table->item(index, MeasuredColumn)->setData(ShareDelegate::shareRole, row->measured.value / larger);
            m_table->item(index, PredictedColumn)->setData(ShareDelegate::shareRole, row->predicted / larger);
        }
        ++index;
    }
}

/// That of the selected row, or with none selected of the first.
void ProfilePage::showReason()
{
    const int selected = m_table->selectedItems().isEmpty() ? -1 : m_table->currentRow();
    const auto index = static_cast<std::size_t>(std::max(selected, 0));
    const ProfileRow* row = index < m_rows.size() ? m_rows[index] : nullptr;
    const bool differs = row && row->cause;
    showText(m_reason, differs ? qt(row->cause->text) : QString());
    m_adopt->setVisible(differs && row->cause->kind == Reason::Kind::OtherLaunch && m_check.canAdoptLaunch());
    m_merge->setVisible(differs && row->cause->kind == Reason::Kind::Joined && m_check.canMerge());

    QStringList notes;
    if (row && !differs && selected >= 0)
        notes << qt("In Nsight Compute, this is " + row->metric + '.');
    if (const std::optional<ProfileComparison>& comparison = m_check.comparison()) {
        if (!row)
            notes << "It gives no requests, sectors or wavefronts. The raw page and the source page have them.";
        for (const std::string& note : comparison->notes)
            notes << qt(note);
    } else {
        notes << qt(m_check.mismatch());
    }
    showText(m_notes, notes.join(' '));
}

} // namespace coalescope
