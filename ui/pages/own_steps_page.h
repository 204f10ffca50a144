#pragma once

#include "ui/pages/page.h"

#include <QTimer>

namespace gpuready {

// What only the user can do, such as installing a driver. It belongs to the set-up step, and keeps looking whether
// that has been done.
class OwnStepsPage : public StepPage {
    Q_OBJECT

public:
    explicit OwnStepsPage(WindowState& window_state);

signals:
    void wholePlanAsked();
    void setupAsked(bool repairs);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void presentAssessment(const Assessment& assessment) override;
    void addOtherWay(const Assessment& assessment);
    void addTerminalButtons(QBoxLayout* parent, const QString& title, const QString& commands);
    void offerCheck(const Assessment& assessment);
    void copy(const QString& commands);

    QTimer m_looking;
    QString m_copied; // the commands that the user has taken already
};

} // namespace gpuready
