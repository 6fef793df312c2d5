#include "annotator-server/rules/campaign.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

DcClaimPlan dc_campaign_plan_claim(DcDb *db, const DcAccount *worker, const GArray *held)
{
    return (DcClaimPlan){0};
}

void dc_campaign_on_lease(DcDb *db, const DcTask *task)
{
}

bool dc_campaign_may_count(DcDb *db, const DcTask *task)
{
    return true;
}

bool dc_campaign_on_answer(DcDb *db, const DcTask *task, const DcHit *hit, const DcAnswer *answer,
                           GError **error)
{
    return true;
}

void dc_campaign_on_report(DcDb *db, const DcTask *task)
{
}

bool dc_campaign_finish_hit(DcDb *db, DcHit *hit, bool last)
{
    return true;
}

void dc_campaign_on_accept(DcDb *db, gint64 image)
{
}

void dc_campaign_chores(DcDb *db)
{
}

void dc_campaign_describe_task(DcDb *db, const DcTask *task, const DcHit *hit, json_t *json)
{
}

void dc_campaign_describe_receipt(DcDb *db, const DcTask *task, json_t *json)
{
}

void dc_campaign_describe_account(DcDb *db, const DcAccount *account, json_t *json)
{
}

void dc_campaign_price(DcDb *db, gint64 answers, json_t *json)
{
}

void dc_campaign_export_account(DcDb *db, const DcAccount *account, json_t *json)
{
}

void dc_campaign_erase_account(DcDb *db, const DcAccount *account)
{
}
