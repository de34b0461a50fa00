//! A request that can be sent more than once, and its reply.

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{HeaderValue, Response, header};
use ureq::unversioned::multipart::{Form, Part};
use ureq::{Agent, RequestBuilder};
use uuid::Uuid;

use super::{Address, Error};

/// A request to a server.
pub struct Request {
    /// What `path` follows.
    root: &'static str,
    path: String,
    query: Vec<(String, String)>,
    action: Action,
}

enum Action {
    Get,
    Delete,
    /// With its JSON.
    Patch(String),
    /// With its idempotency key.
    Post(Uuid, Body),
}

enum Body {
    Bytes(&'static str, Vec<u8>),
    Form(Vec<(String, String)>, Vec<Attachment>),
}

/// A file in a form.
pub struct Attachment {
    /// The field that it fills.
    pub field: &'static str,
    /// Its name, without a folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The body of a successful response.
pub struct Reply(pub Vec<u8>);

impl Request {
    /// A GET of `path`, which follows `/v1/campaigns`.
    pub fn get(path: impl Into<String>) -> Self {
        Self {
            root: "/v1/campaigns",
            ..Self::of_server(path)
        }
    }

    /// The same request, with its path under `/v1/series`.
    pub fn of_series(self) -> Self {
        Self {
            root: "/v1/series",
            ..self
        }
    }

    /// A GET of a route that belongs to no campaign, such as `/health`.
    pub fn of_server(path: impl Into<String>) -> Self {
        Self {
            root: "",
            path: path.into(),
            query: Vec::new(),
            action: Action::Get,
        }
    }

    /// A DELETE.
    pub fn delete(path: impl Into<String>) -> Self {
        Self {
            action: Action::Delete,
            ..Self::get(path)
        }
    }

    /// A PATCH of JSON.
    pub fn patch(path: impl Into<String>, body: &Value) -> Self {
        Self {
            action: Action::Patch(body.to_string()),
            ..Self::get(path)
        }
    }

    /// A POST of JSON.
    pub fn post_json(path: impl Into<String>, body: &Value) -> Self {
        Self::post(
            path,
            Body::Bytes("application/json", body.to_string().into()),
        )
    }

    /// A POST of a file's content, whose format the server works out.
    pub fn post_bytes(path: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::post(path, Body::Bytes("application/octet-stream", bytes))
    }

    /// A POST of a multipart form.
    pub fn post_form(
        path: impl Into<String>,
        fields: Vec<(String, String)>,
        files: Vec<Attachment>,
    ) -> Self {
        Self::post(path, Body::Form(fields, files))
    }

    fn post(path: impl Into<String>, body: Body) -> Self {
        Self {
            action: Action::Post(Uuid::new_v4(), body),
            ..Self::get(path)
        }
    }

    /// The same POST under an idempotency key that another process can send again.
    pub fn with_key(mut self, key: Uuid) -> Self {
        if let Action::Post(own, _) = &mut self.action {
            *own = key;
        }
        self
    }

    /// Adds a query parameter once for each value, so not at all for `None`.
    pub fn query(mut self, name: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        let pairs = (values.into_iter()).map(|value| (name.to_owned(), value.to_string()));
        self.query.extend(pairs);
        self
    }

    pub(super) fn send(
        &self,
        agent: &Agent,
        address: &Address,
        authorization: Option<&HeaderValue>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let url = format!("{address}{}{}", self.root, self.path);
        let (key, body) = match &self.action {
            Action::Get => return self.complete(agent.get(url), authorization).call(),
            Action::Delete => return self.complete(agent.delete(url), authorization).call(),
            Action::Patch(json) => {
                let patch = self.complete(agent.patch(url), authorization);
                return patch.content_type("application/json").send(json);
            }
            Action::Post(key, body) => (key, body),
        };
        let post = self.complete(agent.post(url), authorization);
        let post = post.header("idempotency-key", key.to_string());
        match body {
            Body::Bytes(media_type, bytes) => post.content_type(*media_type).send(bytes),
            Body::Form(fields, files) => {
                let mut form = Form::new();
                for (name, text) in fields {
                    form = form.text(name, text);
                }
                for file in files {
                    form = form.part(file.field, Part::bytes(&file.bytes).file_name(&file.name));
                }
                post.send(form)
            }
        }
    }

    fn complete<B>(
        &self,
        builder: RequestBuilder<B>,
        authorization: Option<&HeaderValue>,
    ) -> RequestBuilder<B> {
        let builder = builder.query_pairs(self.query.iter().map(|(name, value)| (name, value)));
        match authorization {
            Some(bearer) => builder.header(header::AUTHORIZATION, bearer),
            None => builder,
        }
    }
}

impl Reply {
    /// Reads it as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        Ok(serde_json::from_slice(&self.0)?)
    }
}
