package lookup

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/work"
)

const (
	resolverSetting = "CROW_DOI_URL"
	defaultResolver = "https://doi.org"
	cslJSON         = "application/vnd.citationstyles.csl+json"
)

// DOI returns the work that a DOI names, in any form that [work.CleanDOI] reads.
// The resolver sends it on to the DOI's agency, such as Crossref or DataCite:
// see https://citation.doi.org/docs.html.
//
// The error is [crow.Invalid] for text that is no DOI, [crow.NotFound] for a DOI
// that is not registered, and otherwise [crow.Unavailable] or [crow.Denied].
func DOI(ctx context.Context, env *crow.Env, text string) (work.Work, error) {
	doi, err := work.CleanDOI(text)
	if err != nil || doi == "" {
		return work.Work{}, crow.Errorf(crow.Invalid, "doi: %.60q is not a DOI such as 10.1000/xyz", text)
	}
	resolver := strings.TrimSuffix(cmp.Or(env.Getenv(resolverSetting), defaultResolver), "/")
	path := url.URL{Path: "/" + doi}
	res, err := env.Web.Get(ctx, crow.WebRequest{URL: resolver + path.EscapedPath(), Header: http.Header{"Accept": {cslJSON}}})
	switch {
	case crow.KindOf(err) == crow.Invalid:
		return work.Work{}, crow.Errorf(crow.Unavailable, "%s: %w", resolverSetting, err)
	case err != nil:
		return work.Work{}, err
	case res.Status == http.StatusNotFound:
		return work.Work{}, crow.Errorf(crow.NotFound, "doi: nothing is registered as %.100q; check it for a slip", doi)
	case res.Status == http.StatusNoContent, res.Status == http.StatusNotAcceptable, res.Status == http.StatusOK && mediaType(res.Header.Get("Content-Type"), res.Body) == "text/html":
		return work.Work{}, crow.Errorf(crow.Unavailable, "the agency behind DOI %.100q gives no citation data for it; give the details yourself", doi)
	case res.Status != http.StatusOK:
		return work.Work{}, statusError(res)
	}
	w, err := bibfile.FromCSL(res.Body)
	if err != nil {
		return work.Work{}, crow.Errorf(crow.Unavailable, "cannot read the record of DOI %.100q: %w", doi, err)
	}
	// The record's id and URL only repeat the DOI, and DataCite writes that in capitals.
	w.Key, w.URL, w.DOI = "", "", doi
	return w, nil
}
