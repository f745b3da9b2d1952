window.__ModuleLoader__.load({id:"tripod-advisor",factory:()=>({apply(){}})});
